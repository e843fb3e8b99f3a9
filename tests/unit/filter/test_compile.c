/* From text to bytecode, errors and paths. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/filter/fixture.h"
#include "tests/unit/unit.h"

struct refusal {
	const char *text;
	size_t column;
	const char *cause;
};

static struct lttng_ust_ctl_filter *compile(const char *text)
{
	struct lttng_ust_ctl_filter_error error;
	struct lttng_ust_ctl_filter *filter;

	if (lttng_ust_ctl_filter_compile(text, &filter, &error))
		fail_msg("%.60s: %s", text, error.cause);
	return filter;
}

static void assert_error(const struct lttng_ust_ctl_filter_error *error, struct refusal refusal)
{
	if ((refusal.column && error->column != refusal.column) ||
	    !strstr(error->cause, refusal.cause))
		fail_msg("%.60s: column %zu: %s", refusal.text, error->column, error->cause);
}

static void assert_refused(struct refusal refusal)
{
	struct lttng_ust_ctl_filter_error error;
	struct lttng_ust_ctl_filter *filter;

	assert_int_equal(lttng_ust_ctl_filter_compile(refusal.text, &filter, &error), -EINVAL);
	assert_error(&error, refusal);
}

TEST(errors_have_a_column_and_a_cause)
{
	static const struct refusal refusals[] = {
		{"", 1, "but the filter ends"},
		{"a ==", 5, "expected a field, a number or a string"},
		{"a = 1", 3, "write =="},
		{"a == 1 b", 8, "expected an operator, but found 'b'"},
		{"(a == 1", 8, "')'"},
		{"a + 1 == 2", 3, "no arithmetic"},
		{"a == \"x", 6, "no closing quote"},
		{"a == \"x\\n\"", 8, "escapes"},
		{"a == \"x\\", 8, "escapes"},
		{"a == 09", 6, "malformed"},
		{"a == 0x", 6, "malformed"},
		{"a == 1e", 6, "malformed"},
		{"a == 18446744073709551616", 6, "64 bits"},
		{"a[b] == 1", 3, "index"},
		{"a[1 == 1", 5, "']'"},
		{"a. == 1", 4, "a name"},
		{"$foo.a", 1, "$ctx.NAME"},
		{"$ctx == 1", 6, "a dot"},
		{"a /* b", 3, "comment"},
		{"a \033[2J", 3, "found '?'"},
		{"1 == \"x\"", 3, "a string cannot be compared with a number"},
		{"a < \"*x\"", 3, "only == and !="},
		{"\"*a\" == \"b*\"", 6, "two patterns"},
		{"a & 1.5", 3, "only integers"},
		{"a && \"x\"", 3, "a string can only be compared"},
		{"!\"x\"", 1, "a string can only be compared"},
		{"\"x\"", 1, "not an integer"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++)
		assert_refused(refusals[i]);
}

/* `count` times `before`, then `middle`, then `count` times `after`. */
static const char *repeat(const char *before, size_t count, const char *middle, const char *after)
{
	static char text[100000];
	char *end = text;

	for (size_t i = 0; i < count; i++)
		end = stpcpy(end, before);
	end = stpcpy(end, middle);
	for (size_t i = 0; i < count; i++)
		end = stpcpy(end, after);
	return text;
}

TEST(limits_are_exact)
{
	lttng_ust_ctl_filter_destroy(compile(repeat("(", 100, "a", ")")));
	assert_refused((struct refusal){repeat("(", 101, "a", ")"), 102, "100 deep"});
	lttng_ust_ctl_filter_destroy(compile(repeat("a|(", 50, "a", ")")));
	assert_refused((struct refusal){repeat("!", 60000, "a", ""), 102, "100 deep"});
	lttng_ust_ctl_filter_destroy(compile(repeat(" ", 65534, "a", "")));
	assert_refused((struct refusal){repeat(" ", 65535, "a", ""), 1, "65535 bytes"});
	lttng_ust_ctl_filter_destroy(compile(repeat("a==1||", 3000, "a", "")));
	assert_refused((struct refusal){repeat("a==1||", 9000, "a", ""), 0, "65536 bytes"});
}

TEST(paths_are_listed_in_order)
{
	struct lttng_ust_ctl_filter *filter =
		compile("path[0x2] -> x > $ctx.vpid || $app.a.b:c == shape.origin");
	size_t count;
	const struct lttng_ust_ctl_filter_path *paths = lttng_ust_ctl_filter_paths(filter, &count);

	assert_int_equal(count, 4);
	assert_string_equal(paths[0].text, "path[2].x");
	assert_int_equal(paths[0].step_count, 3);
	assert_int_equal(paths[0].steps[1].index, 2);
	assert_string_equal(paths[1].text, "$ctx.vpid");
	assert_int_equal(paths[1].column, 18);
	assert_int_equal(paths[2].scope, LTTNG_UST_CTL_FILTER_APP);
	assert_string_equal(paths[2].steps[0].name, "a.b:c");
	assert_string_equal(paths[3].steps[1].name, "origin");
	for (size_t i = 0; i < count; i++)
		assert_true(lttng_ust_ctl_filter_path_exists(&paths[i], fixture_schema));
	lttng_ust_ctl_filter_destroy(filter);
}

TEST(checks_name_what_an_event_lacks)
{
	static const struct refusal refusals[] = {
		{"u8 == 1 || nope == 2", 12, "there is no field 'nope'"},
		{"array[3] == 1", 1, "there is no field 'array[3]'"},
		{"code[0] == 1", 1, "there is no field"},
		{"path.x == 1", 1, "there is no field"},
		{"_list_length == 1", 1, "there is no field"},
		{"$ctx.ip == 1", 1, "there is no context '$ctx.ip'"},
		{"name == 1", 6, "a string cannot be compared"},
		{"$ctx.procname == 1", 15, "a string cannot be compared"},
		{"1 == shape.origin", 6, "name an element or a member"},
		{"f64", 1, "not an integer"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		struct lttng_ust_ctl_filter *filter = compile(refusals[i].text);
		struct lttng_ust_ctl_filter_error error;

		assert_int_equal(lttng_ust_ctl_filter_check(filter, fixture_schema, &error),
				 strstr(refusals[i].cause, "there is no") ? -ENOENT : -EINVAL);
		assert_error(&error, refusals[i]);
		lttng_ust_ctl_filter_destroy(filter);
	}
}

static void count_up(void *data, const struct lttng_ust_ctl_filter_path *path,
		     struct lttng_ust_ctl_filter_value *value)
{
	(void)path;
	value->type = LTTNG_UST_CTL_FILTER_INTEGER;
	value->integer = ++*(int *)data;
}

TEST(evaluation_takes_any_number_of_paths)
{
	struct lttng_ust_ctl_filter *filter = compile(repeat("a==0||", 999, "a==1000", ""));
	int calls = 0;

	assert_true(lttng_ust_ctl_filter_evaluate(filter, count_up, &calls));
	assert_false(lttng_ust_ctl_filter_evaluate(filter, count_up, &calls));
	assert_int_equal(calls, 2000);
	lttng_ust_ctl_filter_destroy(filter);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(errors_have_a_column_and_a_cause),
		cmocka_unit_test(limits_are_exact),
		cmocka_unit_test(paths_are_listed_in_order),
		cmocka_unit_test(checks_name_what_an_event_lacks),
		cmocka_unit_test(evaluation_takes_any_number_of_paths),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
