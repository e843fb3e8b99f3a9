/* Linking untrusted bytecode, and encoding captures. Operands are written little-endian. */
#include <errno.h>
#include <stdlib.h>

#include "liblttng-ust/filter/program.h"
#include "tests/unit/filter/fixture.h"
#include "tests/unit/unit.h"

#define ONE "\x41\1\0\0\0\0\0\0\0"
#define BYTES(text) text, sizeof(text) - 1

static struct bytecode *compile(const char *text)
{
	struct lttng_ust_ctl_filter_error error;
	struct lttng_ust_ctl_filter *compiled;
	struct bytecode *code;

	assert_int_equal(lttng_ust_ctl_filter_compile(text, &compiled, &error), 0);
	code = bytecode_from_filter(compiled);
	lttng_ust_ctl_filter_destroy(compiled);
	return code;
}

static int link_and_free(struct bytecode *code, struct filter **filter)
{
	int error = filter_link(code, fixture_schema, filter);

	free(code);
	return error;
}

TEST(malformed_bytecode_is_refused)
{
	static const struct {
		const char *fault;
		const char *data;
		uint32_t length;
		uint32_t table_off;
	} cases[] = {
		{NULL, BYTES(ONE "\x39\x15\0" ONE "\1"), 22},
		{NULL, BYTES("\x3b\xff\xff\1\0\0u8\0"), 4},
		{"empty", BYTES(""), 0},
		{"table past the end", BYTES(ONE "\1"), 11},
		{"no return", BYTES(ONE), 9},
		{"nothing to return", BYTES("\1"), 1},
		{"two results", BYTES(ONE ONE "\1"), 19},
		{"missing operand", BYTES(ONE "\x0c\1"), 11},
		{"arithmetic", BYTES(ONE ONE "\5\1"), 20},
		{"cut literal", BYTES("\x41\1\1"), 3},
		{"endless string", BYTES("\x40xyz\0"), 4},
		{"jump backwards", BYTES(ONE "\x39\0\0" ONE "\1"), 22},
		{"jump into an operand", BYTES(ONE "\x39\x0e\0" ONE "\1"), 22},
		{"jump past the end", BYTES(ONE "\x39\x16\0" ONE "\1"), 22},
		{"no right operand", BYTES(ONE "\x39\x0c\0\1"), 13},
		{"branch takes an outer operand", BYTES(ONE ONE "\x39\x1f\0" ONE "\x0c\1"), 32},
		{"no name", BYTES("\x3b\xff\xff\1"), 4},
		{"another's name", BYTES("\x3b\xff\xff\1\1\0u8\0"), 4},
		{"endless name", BYTES("\x3b\xff\xff\1\0\0u8"), 4},
		{"context without a root", BYTES("\x46\xff\xff\1\0\0vpid\0"), 4},
		{"name out of the table", BYTES("\x51\x52\x40\0\x56\1\1\0u8\0"), 6},
		{"path without a name", BYTES("\x51\x56\1"), 3},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct filter *filter;
		int error = link_and_free(
			bytecode_from_bytes(cases[i].data, cases[i].length, cases[i].table_off),
			&filter);

		if (error != (cases[i].fault ? -EINVAL : 0))
			fail_msg("case %zu (%s) gave %d", i, cases[i].fault, error);
		filter_destroy(filter);
	}
}

TEST(too_many_waiting_operands_are_refused)
{
	for (int count = EXPRESSION_MAX_STACK; count <= EXPRESSION_MAX_STACK + 1; count++) {
		char data[2000], *end = data;
		struct filter *filter;

		for (int i = 0; i < count; i++)
			end = mempcpy(end, BYTES(ONE));
		for (int i = 1; i < count; i++)
			*end++ = OP_BIT_OR;
		*end++ = OP_RETURN;
		assert_int_equal(
			link_and_free(bytecode_from_bytes(data, end - data, end - data), &filter),
			count > EXPRESSION_MAX_STACK ? -EINVAL : 0);
		filter_destroy(filter);
	}
}

TEST(common_filters_become_one_fused_test)
{
	static const struct {
		const char *text;
		enum test_kind kind;
	} cases[] = {
		{"s32 == -1", TEST_FIXED_RANGE},        {"!(3 < u8)", TEST_FIXED_RANGE},
		{"u32 & 4 != 0", TEST_FIXED_RANGE},     {"u32 & 4", TEST_FIXED_RANGE},
		{"pairs[1].b > 1", TEST_FIXED_RANGE},   {"late >= 1", TEST_RANGE},
		{"$ctx.vpid == 1", TEST_CONTEXT_RANGE}, {"f64 < -0.5", TEST_DOUBLE},
		{"u8 == s8", TEST_COMPARISON},          {"name != \"a*\"", TEST_STRING},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct filter *filter;

		assert_int_equal(link_and_free(compile(cases[i].text), &filter), 0);
		assert_int_equal(filter->entry->kind, cases[i].kind);
		assert_true(filter->entry->next[0]->kind + filter->entry->next[1]->kind == 1);
		filter_destroy(filter);
	}
}

static const struct lttng_ust_schema_field member[] = {FIELD("m", INTEGER, .size = 1)};
static const struct lttng_ust_schema_field captured[] = {
	FIELD("s", INTEGER, .size = 2, .flags = LTTNG_UST_FLAG_SIGNED),
	FIELD("u", INTEGER, .size = 8),
	FIELD("e", ENUM, .size = 1),
	FIELD("f", FLOAT, .size = 4),
	FIELD("name", STRING),
	FIELD("list", SEQUENCE, .size = 1, .length_size = 1, .flags = LTTNG_UST_FLAG_SIGNED),
	FIELD("inner", STRUCT, .structure = STRUCT(member)),
};

/* `paths` ends with NULL. */
static void assert_captures(const char *const *paths, size_t room, const char *expected,
			    size_t size)
{
	struct payload payload = payload_copy(BYTES("\x7f\xff"
						    "\xff\xff\xff\xff\xff\xff\xff\xff"
						    "\3"
						    "\0\0\xc0\x3f"
						    "hello\0"
						    "\3\1\xff\x80"
						    "\xc8"));
	unsigned char *out = malloc(room);
	struct capture *captures[8];
	size_t count = 0;

	for (; paths[count]; count++) {
		struct bytecode *code = compile(paths[count]);

		if (capture_link(code, EVENT(captured), &captures[count]))
			assert_null(captures[count]);
		free(code);
	}
	assert_int_equal(capture_encode(captures, count, &payload, out, room), size);
	assert_memory_equal(out, expected, size);
	while (count--)
		capture_destroy(captures[count]);
	payload_free(&payload);
	free(out);
}

#define PATHS(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(captures_are_messagepack)
{
	assert_captures(PATHS("s", "u", "inner.m"), 99,
			BYTES("\x93\xd1\xff\x7f\xcf\xff\xff\xff\xff\xff\xff\xff\xff\xcc\xc8"));
	assert_captures(PATHS("e"), 99, BYTES("\x91\x82\xa4type\xa4\145num\xa5value\3"));
	assert_captures(PATHS("f", "name"), 99, BYTES("\x92\xcb\x3f\xf8\0\0\0\0\0\0\xa5hello"));
	assert_captures(PATHS("list", "list[1]"), 99, BYTES("\x92\x93\1\xff\xd0\x80\xff"));
	assert_captures(PATHS("$ctx.vpid", "$ctx.procname"), 99, BYTES("\x92\x2a\xa2\141b"));
}

TEST(what_cannot_be_captured_is_nil)
{
	assert_captures(PATHS("nope", "list[3]", "inner", "s == 1", "$app.a:b"), 99,
			BYTES("\x95\xc0\xc0\xc0\xc0\xc0"));
	assert_captures(PATHS("name", "u", "list[0]"), 9, BYTES("\x93\xa5hello\xc0\1"));
	assert_captures(PATHS("name", "u", "list[0]"), 8, BYTES("\x93\xc0\xc0\1"));
}

TEST(a_captured_context_may_repeat_its_root)
{
	struct bytecode *codes[] = {
		bytecode_from_bytes(BYTES("\x4f\x52\2\0\1\1\0$ctx.vpid\0"), 5),
		bytecode_from_bytes(BYTES("\x50\x52\2\0\1\1\0$app.a:b\0"), 5),
	};

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		struct capture *capture;

		assert_int_equal(capture_link(codes[i], fixture_schema, &capture), 0);
		capture_destroy(capture);
		free(codes[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(malformed_bytecode_is_refused),
		cmocka_unit_test(too_many_waiting_operands_are_refused),
		cmocka_unit_test(common_filters_become_one_fused_test),
		cmocka_unit_test(captures_are_messagepack),
		cmocka_unit_test(what_cannot_be_captured_is_nil),
		cmocka_unit_test(a_captured_context_may_repeat_its_root),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
