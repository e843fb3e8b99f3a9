/* Dropping hidden fields, and flattening structs. Integers are written little-endian. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema/flatten.h"
#include "common/schema/schema.h"
#include "liblttng-ust/emit/failure.h"
#include "liblttng-ust/emit/reshape.h"
#include "tests/unit/filter/fixture.h"
#include "tests/unit/unit.h"

#define BYTES(text) text, sizeof(text) - 1
#define BYTE(name) FIELD(name, INTEGER, .size = 1)

static const struct lttng_ust_schema_field row[] = {
	BYTE("x"),
	FIELD("secret", INTEGER, .size = 1, .flags = LTTNG_UST_FLAG_HIDDEN),
	FIELD("label", STRING),
	FIELD("tags", SEQUENCE, .size = 2, .length_size = 1),
};
static const struct lttng_ust_schema_field table[] = {
	FIELD("rows", STRUCT_SEQUENCE, .length_size = 1, .structure = STRUCT(row)),
	BYTE("after"),
};
static const struct lttng_ust_schema_field single[] = {BYTE("x")};

/* -1 if the event would be lost. */
static ptrdiff_t reshape(const struct lttng_ust_schema_event *schema, const char *bytes,
			 size_t size, bool has_hidden, bool flatten)
{
	struct payload payload = payload_copy(bytes, size);
	struct lttng_ust_stage stage = {0};
	unsigned char *end =
		payload_reshape(schema, &payload, has_hidden, flatten, &stage, fixture_stage);

	payload_free(&payload);
	return end && !(stage.flags & STAGE_FAILED) ? end - fixture_stage : -1;
}

static void assert_staged(ptrdiff_t size, const char *expected, size_t expected_size)
{
	assert_int_equal(size, expected_size);
	assert_memory_equal(fixture_stage, expected, expected_size);
}

static void assert_flat_names(const struct lttng_ust_schema_event *schema, const char *expected)
{
	struct lttng_ust_schema_event *flat;
	char names[4096] = "", *end = names;

	assert_int_equal(flat_schema_create(schema, &flat), 0);
	assert_null(schema_check(flat));
	for (uint32_t i = 0; i < flat->field_count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), flat->fields[i].name);
	assert_string_equal(names, expected);
	free(flat);
}

#define WITH_HIDDEN \
	"\2" \
	"\1?p\0\2\5\0\6\0" \
	"\2?qr\0\0" \
	"\11"
#define WITHOUT_HIDDEN \
	"\2" \
	"\1p\0\2\5\0\6\0" \
	"\2qr\0\0" \
	"\11"
#define COLUMNS \
	"\2" \
	"\2\0\0\0\1\2" \
	"\5\0\0\0p\0qr\0" \
	"\2\0\0\0\2\0" \
	"\2\0\0\0\5\0\6\0" \
	"\11"

TEST(hidden_fields_are_dropped)
{
	assert_staged(reshape(EVENT(table), BYTES(WITH_HIDDEN), true, false),
		      BYTES(WITHOUT_HIDDEN));
}

TEST(a_sequence_of_structs_becomes_columns)
{
	assert_true(flat_schema_has_columns(EVENT(table)));
	assert_flat_names(EVENT(table),
			  "rows_length rows_x rows_label rows_tags_length rows_tags after");
	assert_staged(reshape(EVENT(table), BYTES(WITH_HIDDEN), true, true), BYTES(COLUMNS));
	assert_staged(reshape(EVENT(table), BYTES(WITHOUT_HIDDEN), false, true), BYTES(COLUMNS));
}

TEST(a_short_payload_is_lost)
{
	for (size_t size = 0; size < sizeof(WITH_HIDDEN) - 1; size++) {
		assert_int_equal(reshape(EVENT(table), WITH_HIDDEN, size, true, true), -1);
		assert_int_equal(reshape(EVENT(table), WITH_HIDDEN, size, true, false), -1);
	}
}

TEST(only_short_arrays_are_unrolled)
{
	struct lttng_ust_schema_field array[] = {
		FIELD("a", STRUCT_ARRAY, .count = 2, .structure = STRUCT(single))};
	char bytes[65] = {7};

	assert_flat_names(EVENT(array), "a_0_x a_1_x");
	array->count = 64;
	assert_false(flat_schema_has_columns(EVENT(array)));
	array->count = 65;
	assert_true(flat_schema_has_columns(EVENT(array)));
	assert_flat_names(EVENT(array), "a_x");
	assert_int_equal(reshape(EVENT(array), bytes, sizeof(bytes), false, true), 4 + 65);
	assert_memory_equal(fixture_stage, "\101\0\0\0\7", 5);
}

TEST(the_events_own_fields_keep_their_names)
{
	const struct lttng_ust_schema_field fields[] = {
		FIELD("p", STRUCT, .structure = STRUCT(single)),
		BYTE("p_x"),
		BYTE("p_x_2"),
		FIELD("q", STRUCT_SEQUENCE, .length_size = 1, .structure = STRUCT(single)),
		BYTE("_q_x_length"),
	};

	assert_flat_names(EVENT(fields), "p_x_3 p_x p_x_2 q_length q_x_4 _q_x_length");
}

TEST(long_names_are_cut_and_stay_distinct)
{
	char name[LTTNG_UST_MAX_NAME_LENGTH + 1] = "";
	const struct lttng_ust_schema_field fields[] = {
		FIELD(name, STRUCT, .structure = STRUCT(table))};
	struct lttng_ust_schema_event *flat;

	memset(name, 'n', LTTNG_UST_MAX_NAME_LENGTH);
	assert_int_equal(flat_schema_create(EVENT(fields), &flat), 0);
	assert_null(schema_check(flat));
	assert_int_equal(flat->field_count, 6);
	for (uint32_t i = 0; i < flat->field_count; i++)
		assert_true(strlen(flat->fields[i].name) + strlen("__length") <=
			    LTTNG_UST_MAX_NAME_LENGTH);
	free(flat);
}

TEST(too_many_flat_fields_are_refused)
{
	struct lttng_ust_schema_field fields[17];
	const struct lttng_ust_schema_struct *structure = STRUCT(single);
	struct lttng_ust_schema_event *flat;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		fields[i] = (struct lttng_ust_schema_field)FIELD(
			&"abcdefghijklmnopq"[i], STRUCT_ARRAY, .count = 64, .structure = structure);
	assert_int_equal(flat_schema_create(EVENT(fields), &flat), -E2BIG);
}

TEST(countless_empty_structs_take_no_time)
{
	const struct lttng_ust_schema_struct empty = {.name = "empty"};
	const struct lttng_ust_schema_field fields[] = {
		FIELD("none", STRUCT_SEQUENCE, .length_size = 8, .structure = &empty)};

	assert_int_equal(reshape(EVENT(fields), BYTES("zzzzzzzz"), false, false), 8);
	assert_int_equal(reshape(EVENT(fields), BYTES("zzzzzzzz"), false, true), 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hidden_fields_are_dropped),
		cmocka_unit_test(a_sequence_of_structs_becomes_columns),
		cmocka_unit_test(a_short_payload_is_lost),
		cmocka_unit_test(only_short_arrays_are_unrolled),
		cmocka_unit_test(the_events_own_fields_keep_their_names),
		cmocka_unit_test(long_names_are_cut_and_stay_distinct),
		cmocka_unit_test(too_many_flat_fields_are_refused),
		cmocka_unit_test(countless_empty_structs_take_no_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
