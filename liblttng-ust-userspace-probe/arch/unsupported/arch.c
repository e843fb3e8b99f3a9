/* For processors that have no port: locations work, and every site is refused. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(struct probe_problem *problem)
{
	return probe_fail(problem, -ENOTSUP, "probes work on x86-64 only");
}

bool arch_operands_are_usual(const char *operands)
{
	return true;
}

int arch_operand_parse(const char **text, const struct symbol_resolver *resolver,
		       struct operand *operand, struct probe_problem *problem)
{
	*text += strlen(*text);
	return refuse(problem);
}

void arch_argument_operands(const struct probe_field *fields, unsigned count,
			    struct operand *operands)
{
	for (unsigned i = 0; i < count; i++)
		operands[i] = arch_result_operand(fields[i].type);
}

struct operand arch_result_operand(struct probe_type type)
{
	return (struct operand){.type = type};
}

struct operand arch_dwarf_operand(unsigned number)
{
	return (struct operand){0};
}

bool arch_code_starts_function(struct arch_code *code, uint64_t address)
{
	return true;
}

struct arch_code *arch_code_create(const struct probe_binary *binary)
{
	return (struct arch_code *)binary;
}

void arch_code_destroy(struct arch_code *code)
{
}

bool arch_code_is_called(const struct arch_code *code, uint64_t address)
{
	return true;
}

bool arch_code_reads_return_address(struct arch_code *code, uint64_t address,
				    struct import_judge *judge)
{
	return false;
}

struct addresses arch_code_take_listed_returns(struct arch_code *code)
{
	return (struct addresses){0};
}

bool arch_copies_stack_pointer(const uint8_t *code, size_t size)
{
	return true;
}

int arch_patch_create(const struct patch_request *request, struct patch **patch,
		      struct probe_problem *problem)
{
	return refuse(problem);
}

bool arch_code_store(uint8_t *code, const uint8_t *bytes, size_t size, bool is_quiet)
{
	return false;
}

void arch_complete_registers(const struct arch_registers *registers)
{
}

void arch_call_sheltered(void (*work)(void *), void *argument)
{
	work(argument);
}

void arch_traps_withdraw(void)
{
}

int arch_traps_handle(void)
{
	return -ENOTSUP;
}

void arch_call_on_stack(void (*work)(void *), void *argument, void *top)
{
	work(argument);
}
