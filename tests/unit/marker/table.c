#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <lttng/ust-ctl-marker.h>

#include "tests/unit/unit.h"

static struct lttng_ust_ctl_marker_table *table;

static int create(void **state)
{
	(void)state;
	return lttng_ust_ctl_marker_table_create(&table);
}

static int destroy(void **state)
{
	(void)state;
	lttng_ust_ctl_marker_table_destroy(table);
	return 0;
}

static void assert_failure(int result, int error, const char *message)
{
	assert_int_equal(result, -error);
	assert_string_equal(lttng_ust_ctl_marker_table_error(table), message);
}

static void set(const char *name, uint32_t id, const char *format)
{
	assert_int_equal(lttng_ust_ctl_marker_set_id(table, name, id), 0);
	assert_int_equal(lttng_ust_ctl_marker_set_format(table, name, format), 0);
}

TEST(a_marker_is_found_by_id_and_by_name)
{
	const struct lttng_ust_ctl_marker *marker;

	set("net:accept", 200, "fd %d took %f");
	set("net:accept", 200, "fd %d took %f");
	marker = lttng_ust_ctl_marker_by_id(table, 200);
	assert_ptr_equal(marker, lttng_ust_ctl_marker_by_name(table, "net:accept"));
	assert_string_equal(marker->format, "fd %d took %f");
	assert_string_equal(marker->schema->fields[1].name, "took");
	assert_int_equal(marker->size, 12);
	assert_null(marker->older);
	assert_null(lttng_ust_ctl_marker_by_id(table, 201));
	assert_null(lttng_ust_ctl_marker_by_id(table, UINT32_MAX));
	assert_null(lttng_ust_ctl_marker_by_name(table, "net:close"));
}

TEST(errors_name_the_marker)
{
	size_t size;

	set("a:b", 8, "%d");
	assert_failure(lttng_ust_ctl_marker_set_format(table, "a:c", "%d"), ENOENT,
		       "a:c: it has no ID to give a format to");
	assert_failure(lttng_ust_ctl_marker_set_id(table, "a:c", 8), EEXIST,
		       "a:c: ID 8 belongs to a:b");
	assert_failure(lttng_ust_ctl_marker_set_id(table, "a:c", 65536), ERANGE,
		       "a:c: ID 65536 is above 65535");
	assert_failure(lttng_ust_ctl_marker_set_format(table, "a:b", "%s"), EEXIST,
		       "a:b: ID 8 already has another layout");
	assert_failure(lttng_ust_ctl_marker_event_size(table, 9, "", 0, &size), ENOENT,
		       "no marker has ID 9");
	assert_int_equal(lttng_ust_ctl_marker_set_id(table, "a:c", 9), 0);
	assert_int_equal(lttng_ust_ctl_marker_set_format(table, "a:c", "%n"), -EINVAL);
	assert_failure(lttng_ust_ctl_marker_event_size(table, 9, "", 0, &size), ENOENT,
		       "a:c: it has no format yet");
}

TEST(a_wrong_size_is_an_error_with_both_sizes)
{
	set("a:fixed", 8, "%d");
	set("a:varied", 9, "%s %hd");
	assert_int_equal(lttng_ust_ctl_marker_check_size(table, 8, NULL, 4), 0);
	assert_int_equal(lttng_ust_ctl_marker_check_size(table, 9, "ab\0c", 5), 0);
	assert_failure(lttng_ust_ctl_marker_check_size(table, 8, NULL, 6), EMSGSIZE,
		       "a:fixed: its layout takes 4 bytes, but the event has 6");
	assert_failure(lttng_ust_ctl_marker_check_size(table, 9, "ab\0cde", 7), EMSGSIZE,
		       "a:varied: its layout takes 5 bytes, but the event has 7");
	assert_failure(lttng_ust_ctl_marker_check_size(table, 9, "abc", 3), EMSGSIZE,
		       "a:varied: its layout takes at least 4 bytes, but the event has 3");
}

TEST(sizes_follow_sequences_of_structs_and_survive_any_count)
{
	static const struct lttng_ust_schema_field members[] = {
		{.name = "label", .kind = LTTNG_UST_KIND_STRING},
		{.name = "unseen", .size = 4, .flags = LTTNG_UST_FLAG_HIDDEN},
		{.name = "pair", .kind = LTTNG_UST_KIND_ARRAY, .size = 1, .count = 2},
	};
	static const struct lttng_ust_schema_struct point = {"geo_point", members, 3};
	static const struct lttng_ust_schema_field fields[] = {
		{"path", LTTNG_UST_KIND_STRUCT_SEQUENCE, .length_size = 1, .structure = &point},
		{"wide", LTTNG_UST_KIND_SEQUENCE, .size = 8, .length_size = 8},
	};
	static const struct lttng_ust_schema_event schema = {"geo:shape", fields, 2, 13, NULL};
	unsigned char payload[20] = {2, 'a', 0, 1, 1, 0, 2, 2};
	const struct lttng_ust_ctl_marker *marker;
	size_t size;

	assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &marker), 1);
	assert_int_equal(marker->size, LTTNG_UST_CTL_MARKER_SIZE_VARIES);
	for (size_t available = 0; available <= sizeof(payload); available++)
		assert_int_equal(
			lttng_ust_ctl_marker_event_size(table, 8, payload, available, &size),
			available < 16 ? -EMSGSIZE : 0);
	assert_int_equal(size, 16);
	memset(payload + 8, 0x20, 8);
	assert_int_equal(lttng_ust_ctl_marker_event_size(table, 8, payload, 20, &size), -EMSGSIZE);
}

TEST(one_name_may_have_several_layouts)
{
	struct lttng_ust_schema_event schema = {"a:b", NULL, 0, 13, "printf:one"};
	const struct lttng_ust_ctl_marker *first, *second, *again;

	assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &first), 1);
	schema.model_uri = "printf:two%21";
	assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &second), 1);
	schema.model_uri = "printf:one";
	assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &again), 0);
	assert_ptr_equal(again, first);
	assert_ptr_equal(lttng_ust_ctl_marker_by_name(table, "a:b"), second);
	assert_ptr_equal(second->older, first);
	assert_string_equal(second->format, "two!");
}

TEST(ids_run_from_8_to_65535_and_entries_stay_put)
{
	char name[16];
	const struct lttng_ust_schema_event schema = {.name = name};
	const struct lttng_ust_ctl_marker *taken, *marker;

	set("a:taken", 9, "");
	taken = lttng_ust_ctl_marker_by_id(table, 9);
	for (uint32_t id = 8; id <= 65535; id += 1 + (id == 8)) {
		sprintf(name, "a:%u", id);
		assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &marker), 1);
		assert_int_equal(marker->id, id);
	}
	for (uint32_t id = 10; id <= 65535; id++) {
		sprintf(name, "a:%u", id);
		assert_int_equal(lttng_ust_ctl_marker_by_name(table, name)->id, id);
	}
	assert_ptr_equal(lttng_ust_ctl_marker_by_name(table, "a:taken"), taken);
	assert_int_equal(lttng_ust_ctl_marker_declare(table, &schema, &marker), 0);
	sprintf(name, "a:late");
	assert_failure(lttng_ust_ctl_marker_declare(table, &schema, &marker), ENOSPC,
		       "a:late: every event ID up to 65535 is taken");
}

#define WITH_TABLE(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_TABLE(a_marker_is_found_by_id_and_by_name),
		WITH_TABLE(errors_name_the_marker),
		WITH_TABLE(a_wrong_size_is_an_error_with_both_sizes),
		WITH_TABLE(sizes_follow_sequences_of_structs_and_survive_any_count),
		WITH_TABLE(one_name_may_have_several_layouts),
		WITH_TABLE(ids_run_from_8_to_65535_and_entries_stay_put),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
