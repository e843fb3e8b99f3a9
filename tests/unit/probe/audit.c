/* Judging which registers a piece of x86-64 code changes. */
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"
#include "tests/unit/unit.h"

void arch_call_sheltered(void (*work)(void *), void *argument)
{
	work(argument);
}

void arch_complete_registers(const struct arch_registers *registers __attribute__((unused)))
{
}

TEST(only_what_a_gate_saves_passes)
{
	static const struct {
		uint8_t code[32];
		bool passes;
	} cases[] = {
		{{0x0f, 0x28, 0xc8, 0xc3}, true},                    /* movaps %xmm0, %xmm1 */
		{{0x0f, 0x28, 0xd0, 0xc3}, false},                   /* movaps %xmm0, %xmm2 */
		{{0xc5, 0xf8, 0x28, 0xc8, 0xc3}, false},             /* vmovaps %xmm0, %xmm1 */
		{{0xc5, 0xf8, 0x77, 0xc3}, false},                   /* vzeroupper */
		{{0xd9, 0xe8, 0xc3}, false},                         /* fld1 */
		{{0xc3, 0xd9, 0xe8, 0xc3}, true},                    /* the same, never reached */
		{{0x74, 0x01, 0xc3, 0xd9, 0xe8, 0xc3}, false},       /* reached by a branch */
		{{0xe8, 1, 0, 0, 0, 0xc3, 0xd9, 0xe8, 0xc3}, false}, /* and by a call */
		{{0x75, 0xfe, 0xc3}, true},                          /* a loop */
		{{0xff, 0xe0}, false},                               /* jmp *%rax */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const void *code = cases[i].code;

		if (x86_audit(&code, 1) != cases[i].passes)
			fail_msg("case %zu", i);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_a_gate_saves_passes)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
