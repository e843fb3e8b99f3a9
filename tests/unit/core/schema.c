#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/pattern.h"
#include "common/schema/schema.h"
#include "tests/unit/unit.h"

static const struct lttng_ust_schema_label labels[] = {{"a \"b\"", 1, 2, 0}};
static const struct lttng_ust_schema_enum colour = {"p_colour", labels, 1};
static const struct lttng_ust_schema_field inner_fields[] = {
	{.name = "c", .kind = LTTNG_UST_KIND_ENUM, .size = 1, .enumeration = &colour},
	{.name = "h", .size = 4, .flags = LTTNG_UST_FLAG_HIDDEN},
};
static const struct lttng_ust_schema_struct inner = {"p_inner", inner_fields, 2};

static const char *check_fields(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	return schema_check(&(struct lttng_ust_schema_event){"p:e", fields, count, 0, NULL});
}

TEST(bad_fields_are_refused_by_cause)
{
	static const struct {
		struct lttng_ust_schema_field field;
		const char *cause;
	} cases[] = {
		{{.name = "a b", .size = 4}, "field's name"},
		{{.name = "", .size = 4}, "field's name"},
		{{.name = NULL, .size = 4}, "field's name"},
		{{.name = "x", .size = 3}, "an integer"},
		{{.name = "x", .kind = LTTNG_UST_KIND_FLOAT, .size = 16}, "a float"},
		{{.name = "x", .kind = LTTNG_UST_KIND_ENUM, .size = 4}, "an enum"},
		{{.name = "x", .kind = LTTNG_UST_KIND_STRUCT}, "a struct"},
		{{.name = "x", .kind = LTTNG_UST_KIND_SEQUENCE, .size = 1}, "length"},
		{{.name = "x", .kind = LTTNG_UST_KIND_DYNAMIC}, "unknown kind"},
		{{.name = "s", .size = 4}, "one name"},
		{{.name = "_s_length", .size = 4}, "one name"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct lttng_ust_schema_field fields[] = {
			{.name = "s", .kind = LTTNG_UST_KIND_SEQUENCE, .size = 1, .length_size = 4},
			cases[i].field,
		};

		assert_null(check_fields(fields, 1));
		assert_non_null(strstr(check_fields(fields, 2), cases[i].cause));
	}
}

TEST(a_struct_that_holds_itself_is_refused)
{
	struct lttng_ust_schema_field field = {.name = "self", .kind = LTTNG_UST_KIND_STRUCT};
	const struct lttng_ust_schema_struct loop = {"p_loop", &field, 1};

	field.structure = &loop;
	assert_non_null(strstr(check_fields(&field, 1), "nest"));
}

TEST(names_that_would_break_out_of_quotes_are_refused)
{
	static const char *const names[] = {"", "p:\"", "p:\\", "p:\n", NULL};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_non_null(schema_check(&(struct lttng_ust_schema_event){.name = names[i]}));
}

TEST(a_copy_is_equal_and_shares_nothing)
{
	const struct lttng_ust_schema_field field = {
		.name = "s", .kind = LTTNG_UST_KIND_STRUCT_ARRAY, .count = 2, .structure = &inner};
	const struct lttng_ust_schema_event schema = {"p:e", &field, 1, 3, "uri"};
	struct lttng_ust_schema_event *copy = schema_copy(&schema);
	char *label = (char *)copy->fields[0].structure->fields[0].enumeration->labels[0].text;

	assert_true(schema_equal(copy, &schema));
	assert_int_equal(schema_hash(copy), schema_hash(&schema));
	assert_true(schema_has_hidden(copy));
	label[0] = 'z';
	assert_false(schema_equal(copy, &schema));
	free(copy);
}

static void random_text(char *text, const char *alphabet, unsigned int *seed)
{
	int length = rand_r(seed) % 8;

	for (int i = 0; i < length; i++)
		text[i] = alphabet[(size_t)rand_r(seed) % strlen(alphabet)];
	text[length] = 'a';
	text[length + rand_r(seed) % 2] = '\0';
	text[length + 1] = '\0';
}

TEST(patterns_match_as_fnmatch_does)
{
	unsigned int seed = 1;

	for (int round = 0; round < 100000; round++) {
		char pattern[10], name[10];

		random_text(pattern, "aab**\\", &seed);
		random_text(name, "aab*", &seed);
		assert_int_equal(pattern_matches_stars(pattern, name, strlen(name)),
				 !fnmatch(pattern, name, 0));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_fields_are_refused_by_cause),
		cmocka_unit_test(a_struct_that_holds_itself_is_refused),
		cmocka_unit_test(names_that_would_break_out_of_quotes_are_refused),
		cmocka_unit_test(a_copy_is_equal_and_shares_nothing),
		cmocka_unit_test(patterns_match_as_fnmatch_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
