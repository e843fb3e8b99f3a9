/*
 * The operands of SDT notes. Whatever is accepted must be safe to evaluate.
 *
 * Sources: liblttng-ust-userspace-probe/arch/x86_64/operand.c binary/problem.c
 */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int resolve(const struct symbol_resolver *self __attribute__((unused)), const char *name,
		   enum symbol_use use, uint64_t *value, struct probe_problem *problem)
{
	*value = strlen(name) + use;
	return *name == '.' ? probe_fail(problem, -ENOENT, "no symbol named %s", name) : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct symbol_resolver resolver = {resolve, size % 2};
	char *copy = strndup((const char *)data, size);
	struct probe_problem problem;
	struct operand operand;

	for (const char *text = copy; *text;) {
		if (arch_operand_parse(&text, &resolver, &operand, &problem))
			continue;
		assert(operand.base < 16 ||
		       (operand.base == ARCH_NO_REGISTER && operand.kind != OPERAND_VECTOR));
		assert(operand.index < 16 || operand.index == ARCH_NO_REGISTER);
		assert(operand.type.size <= 8 && __builtin_popcount(operand.type.size) == 1);
		assert(!operand.is_thread_local || operand.kind == OPERAND_MEMORY);
	}
	free(copy);
	return 0;
}
