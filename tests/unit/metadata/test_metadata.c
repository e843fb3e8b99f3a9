/* The text of the metadata. tests/system/record has real readers decode it. */
#include "tests/unit/unit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <lttng/ust-ctl-metadata.h>

#include "common/base/compiler.h"

#define INT(text, how) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_INTEGER, .size = 4, .flags = (how) \
	}
#define STRUCT(text, type, how) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_STRUCT, .flags = (how), \
		.structure = &(type) \
	}

typedef const struct lttng_ust_schema_field field;

static const struct lttng_ust_ctl_metadata_info plain = {
	.struct_size = sizeof(plain), .clock_name = "monotonic", .clock_frequency = 1000000000};

static field x_only[] = {INT("x", 0)}, y_only[] = {INT("y", 0)};
static const struct lttng_ust_schema_struct point = {"geo_point", x_only, 1};

static struct lttng_ust_ctl_metadata *create(const struct lttng_ust_ctl_metadata_info *info)
{
	struct lttng_ust_ctl_metadata *metadata = NULL;

	assert_int_equal(lttng_ust_ctl_metadata_create(info, &metadata), 0);
	return metadata;
}

static int add(struct lttng_ust_ctl_metadata *metadata, uint32_t id, field *fields, uint32_t count)
{
	return lttng_ust_ctl_metadata_add_event(
		metadata, id, &(struct lttng_ust_schema_event){"p:e", fields, count, 13, NULL});
}

static const char *find(const struct lttng_ust_ctl_metadata *metadata, const char *part)
{
	return strstr(lttng_ust_ctl_metadata_text(metadata, &(size_t){0}), part);
}

static int occurrences(const struct lttng_ust_ctl_metadata *metadata, const char *part)
{
	int count = 0;

	for (const char *at = find(metadata, part); at; at = strstr(at + 1, part))
		count++;
	return count;
}

TEST(clock_offset_is_exact_at_any_frequency)
{
	static const struct {
		uint64_t frequency, value;
		const char *offset;
	} cases[] = {
		{1, 100, "offset_s = 1999999900;\n\toffset = 0;"},
		{32768, 32768 * 5 + 1, "offset_s = 1999999995;\n\toffset = 24575;"},
		{1000000000, 1800000000, "offset_s = 1999999998;\n\toffset = 950000000;"},
		{5000000000, 5000000000000000, "offset_s = 1999000000;\n\toffset = 3750000000;"},
		{400000000000, 0, "offset_s = 2000000000;\n\toffset = 300000000000;"},
		{1000, 2000000002000, "offset_s = -2;\n\toffset = 750;"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct lttng_ust_ctl_metadata_info info = plain;
		struct lttng_ust_ctl_metadata *metadata;

		info.clock_frequency = cases[i].frequency;
		info.clock_value = cases[i].value;
		info.wall_time = (struct timespec){2000000000, 750000000};
		metadata = create(&info);
		assert_non_null(find(metadata, cases[i].offset));
		lttng_ust_ctl_metadata_destroy(metadata);
	}
}

TEST(what_ctf_cannot_carry_is_refused)
{
	static field twins[] = {{.name = "$app.a:b", .kind = LTTNG_UST_KIND_DYNAMIC},
				INT("_app_a_b_tag", 0)};
	struct lttng_ust_ctl_metadata_info bad[] = {plain, plain, plain, plain,
						    plain, plain, plain};
	struct lttng_ust_ctl_metadata *metadata;

	bad[0].clock_name = "two words";
	bad[1].clock_name = "event";
	bad[2].clock_name = NULL;
	bad[3].clock_frequency = 0;
	bad[4].clock_uuid = "0123";
	bad[5].struct_size = 4;
	bad[6].contexts = twins;
	bad[6].context_count = 2;
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(lttng_ust_ctl_metadata_create(&bad[i], &metadata), -EINVAL);
}

TEST(refused_event_adds_no_text)
{
	static field bad[] = {STRUCT("at", point, 0), INT("a;b", 0)};
	struct lttng_ust_ctl_metadata *metadata = create(&plain);
	size_t before, after;

	assert_int_equal(add(metadata, 65535, x_only, 1), 0);
	lttng_ust_ctl_metadata_text(metadata, &before);
	assert_int_equal(add(metadata, 65535, y_only, 1), -EEXIST);
	assert_int_equal(add(metadata, 7, y_only, 1), -ERANGE);
	assert_int_equal(add(metadata, 65536, y_only, 1), -ERANGE);
	assert_int_equal(add(metadata, 8, bad, 2), -EINVAL);
	lttng_ust_ctl_metadata_text(metadata, &after);
	assert_int_equal(before, after);
	lttng_ust_ctl_metadata_destroy(metadata);
}

TEST(structs_are_declared_once_and_inner_first)
{
	static field ends[] = {STRUCT("from", point, 0), STRUCT("to", point, 0)};
	static const struct lttng_ust_schema_struct line = {"geo_line", ends, 2};
	static field fields[] = {STRUCT("line", line, 0)};
	struct lttng_ust_ctl_metadata *metadata = create(&plain);

	assert_int_equal(add(metadata, 8, fields, 1), 0);
	assert_int_equal(add(metadata, 9, ends, 2), 0);
	assert_int_equal(occurrences(metadata, "struct geo_point {"), 1);
	assert_int_equal(occurrences(metadata, "struct geo_line {"), 1);
	assert_true(find(metadata, "struct geo_point {") < find(metadata, "struct geo_line {"));
	assert_true(find(metadata, "struct geo_line {") < find(metadata, "p:e"));
	lttng_ust_ctl_metadata_destroy(metadata);
}

TEST(layouts_that_share_a_name_get_one_each)
{
	static const struct lttng_ust_schema_struct other = {"geo_point", y_only, 1};
	static const struct lttng_ust_schema_struct second = {"geo_point_2", x_only, 1};
	static field fields[] = {STRUCT("a", point, 0), STRUCT("b", other, 0),
				 STRUCT("c", second, 0), STRUCT("d", other, 0)};
	struct lttng_ust_ctl_metadata *metadata = create(&plain);

	assert_int_equal(add(metadata, 8, fields, 4), 0);
	assert_non_null(find(metadata, "struct geo_point _a;\n\t\tstruct geo_point_2 _b;\n"
				       "\t\tstruct geo_point_2_2 _c;\n\t\tstruct geo_point_2 _d;"));
	lttng_ust_ctl_metadata_destroy(metadata);
}

TEST(hidden_fields_and_their_structs_are_left_out)
{
	static field fields[] = {STRUCT("secret", point, LTTNG_UST_FLAG_HIDDEN),
				 INT("secret", LTTNG_UST_FLAG_HIDDEN), INT("shown", 0)};
	struct lttng_ust_ctl_metadata *metadata = create(&plain);

	assert_int_equal(add(metadata, 8, fields, 3), 0);
	assert_null(find(metadata, "secret"));
	assert_null(find(metadata, "geo_point"));
	assert_non_null(find(metadata, " _shown;"));
	lttng_ust_ctl_metadata_destroy(metadata);
}

TEST(longest_names_fit)
{
	static char name[LTTNG_UST_MAX_NAME_LENGTH + 1];
	static field bytes[] = {
		{.name = name, .kind = LTTNG_UST_KIND_SEQUENCE, .size = 1, .length_size = 1}};
	static const struct lttng_ust_schema_struct type = {name, bytes, 1};
	static field fields[] = {STRUCT(name, type, 0)};
	struct lttng_ust_ctl_metadata *metadata = create(&plain);

	memset(name, 'n', sizeof(name) - 1);
	assert_int_equal(add(metadata, 8, fields, 1), 0);
	assert_int_equal(occurrences(metadata, " _nnnn"), 2);
	assert_int_equal(occurrences(metadata, "struct nnnn"), 2);
	lttng_ust_ctl_metadata_destroy(metadata);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(clock_offset_is_exact_at_any_frequency),
		cmocka_unit_test(what_ctf_cannot_carry_is_refused),
		cmocka_unit_test(refused_event_adds_no_text),
		cmocka_unit_test(structs_are_declared_once_and_inner_first),
		cmocka_unit_test(layouts_that_share_a_name_get_one_each),
		cmocka_unit_test(hidden_fields_and_their_structs_are_left_out),
		cmocka_unit_test(longest_names_fit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
