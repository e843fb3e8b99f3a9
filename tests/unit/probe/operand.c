/* The operands of SDT notes on x86-64. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"
#include "tests/unit/unit.h"

#define NONE ARCH_NO_REGISTER

static int resolve(const struct symbol_resolver *self __attribute__((unused)), const char *name,
		   enum symbol_use use, uint64_t *value, struct probe_problem *problem)
{
	*value = 1000 * ((uint64_t)use + 1);
	return strcmp(name, "sym.0") == 0 ? 0 : probe_fail(problem, -ENOENT, "unknown");
}

static const struct symbol_resolver resolver = {resolve, true};

TEST(every_form_is_understood)
{
	static const struct {
		const char *text;
		struct operand operand;
	} cases[] = {
		{"8@%rax", {0, OPERAND_VALUE, 0, NONE, 0, 0, false, {PROBE_UNSIGNED, 8}}},
		{"-4@%r13d", {0, OPERAND_VALUE, 13, NONE, 0, 0, false, {PROBE_SIGNED, 4}}},
		{"1@%sil", {0, OPERAND_VALUE, 6, NONE, 0, 0, false, {PROBE_UNSIGNED, 1}}},
		{"-1@%dh", {0, OPERAND_VALUE, 2, NONE, 0, 8, false, {PROBE_SIGNED, 1}}},
		{"%rbx", {0, OPERAND_VALUE, 3, NONE, 0, 0, false, {PROBE_SIGNED, 8}}},
		{"4f@%xmm12", {0, OPERAND_VECTOR, 12, NONE, 0, 0, false, {PROBE_REAL, 4}}},
		{"-4@$-7", {-7, OPERAND_VALUE, NONE, NONE, 0, 0, false, {PROBE_SIGNED, 4}}},
		{"8f@$0x10", {16, OPERAND_VALUE, NONE, NONE, 0, 0, false, {PROBE_REAL, 8}}},
		{"$sym.0+8", {1008, OPERAND_VALUE, NONE, NONE, 0, 0, false, {PROBE_SIGNED, 8}}},
		{"-20(%rbp)", {-20, OPERAND_MEMORY, 5, NONE, 0, 0, false, {PROBE_SIGNED, 8}}},
		{"(%rax,%r8)", {0, OPERAND_MEMORY, 0, 8, 1, 0, false, {PROBE_SIGNED, 8}}},
		{"sym.0-4(,%rsi,4)",
		 {996, OPERAND_MEMORY, NONE, 6, 4, 0, false, {PROBE_SIGNED, 8}}},
		{"-4@40+sym.0(%rip)",
		 {1040, OPERAND_MEMORY, NONE, NONE, 0, 0, false, {PROBE_SIGNED, 4}}},
		{"-4@sym.0+40(%rip)",
		 {1040, OPERAND_MEMORY, NONE, NONE, 0, 0, false, {PROBE_SIGNED, 4}}},
		{"sym.0@GOTPCREL(%rip)",
		 {1000, OPERAND_VALUE, NONE, NONE, 0, 0, false, {PROBE_SIGNED, 8}}},
		{"%fs:8+sym.0@tpoff",
		 {2008, OPERAND_MEMORY, NONE, NONE, 0, 0, true, {PROBE_SIGNED, 8}}},
		{"%fs:(%rdx)", {0, OPERAND_MEMORY, 2, NONE, 0, 0, true, {PROBE_SIGNED, 8}}},
		{"sym.0@DTPOFF+4(%rax)",
		 {3004, OPERAND_MEMORY, 0, NONE, 0, 0, false, {PROBE_SIGNED, 8}}},
		{"8@1048576",
		 {1 << 20, OPERAND_MEMORY, NONE, NONE, 0, 0, false, {PROBE_UNSIGNED, 8}}},
	};
	struct probe_problem problem;
	struct operand operand;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *text = cases[i].text;

		if (arch_operand_parse(&text, &resolver, &operand, &problem))
			fail_msg("%s: %s", cases[i].text, problem.text);
		assert_memory_equal(&operand, &cases[i].operand, sizeof(operand));
	}
}

TEST(intel_syntax_means_the_same)
{
	static const struct symbol_resolver intel = {resolve, false};
	const char *usual =
		"-4@$42 -4@%edi 8@$-5 8@$1048576 1@%ah 8f@%xmm3 -4@-20(%rbp) -4@-20(%rbp) "
		"8@sym.0+8(%rip) 8@sym.0+8(%rip) 2@sym.0(,%rsi,2) 2@44(%rdi, %rsi, 2) "
		"4@%fs:sym.0@tpoff 4@%fs:(%rax,%r8) 8@$sym.0+4 8@$sym.0 8@1048576 "
		"8@sym.0@GOTPCREL(%rip)";
	const char *text = "-4@42 -4@edi 8@-5 8@1048576 1@ah 8f@xmm3 -4@DWORD PTR -20[rbp] "
			   "-4@[rbp - 20] 8@QWORD PTR sym.0[rip+8] 8@qword ptr [rip + sym.0+8] "
			   "2@WORD PTR sym.0[0+rsi*2] 2@[rdi + 2*rsi + 44] "
			   "4@DWORD PTR fs:sym.0@tpoff 4@fs:[rax + r8] 8@OFFSET FLAT:sym.0+4 "
			   "8@offset sym.0 8@QWORD PTR ds:1048576 8@[rip + sym.0@GOTPCREL]";
	struct operand expected, operand;
	struct probe_problem problem;

	while (*usual) {
		assert_int_equal(arch_operand_parse(&usual, &resolver, &expected, &problem), 0);
		if (arch_operand_parse(&text, &intel, &operand, &problem) ||
		    memcmp(&operand, &expected, sizeof(operand)) != 0)
			fail_msg("the operand before '%s'", text);
	}
	assert_string_equal(text, "");
}

TEST(what_is_not_understood_is_refused_and_passed)
{
	const char *text =
		"3@%rax 16@(%rax) 8@%st 8@%xmm16 8@other(%rip) 8@8(%rip) 8@(%rax,%rbx,3) "
		"8@sym.0+sym.0 8@4-sym.0 8@%raxx 8@(%rax 8@ 8@%gs:8 8@[rax + rbx + rcx] "
		"8@[rax - rbx] 8@[rax*3] 8@QWORD PTR [rip+8] 8@[rax";
	struct probe_problem problem;
	struct operand operand;
	int count = 0;

	for (; *text; count++)
		assert_true(arch_operand_parse(&text, &resolver, &operand, &problem) < 0);
	assert_int_equal(count, 18);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_form_is_understood),
		cmocka_unit_test(intel_syntax_means_the_same),
		cmocka_unit_test(what_is_not_understood_is_refused_and_passed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
