/* The recorder's check of a packet's events against what the metadata declares. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "cli/record/packet.h"
#include "common/base/array.h"

#define COMPACT(id, time) \
	(id) | ((time)&1) << 7, (time) >> 1 & 0xff, (time) >> 9 & 0xff, (time) >> 17
#define SCAN(begin, end, ...) \
	scan((const unsigned char[]){__VA_ARGS__}, sizeof((const unsigned char[]){__VA_ARGS__}), \
	     begin, end)

enum {
	BYTE = 8,
	NESTED,
	WIDE,
	FAR = 300
};

static struct layout_table table;

/* From a block of the exact size, so that a sanitizer sees any read past the end. */
static struct packet_scan scan(const unsigned char *bytes, size_t size, uint64_t begin,
			       uint64_t end)
{
	unsigned char *copy = malloc(size ?: 1);
	const struct packet_scan result =
		packet_scan(&table, memcpy(copy, bytes, size), size, begin, end);

	free(copy);
	return result;
}

static int declare(void **state __attribute__((unused)))
{
	static const struct lttng_ust_schema_field byte[] = {
		{.kind = LTTNG_UST_KIND_STRING, .flags = LTTNG_UST_FLAG_HIDDEN},
		{.kind = LTTNG_UST_KIND_INTEGER, .size = 1}};
	static const struct lttng_ust_schema_field members[] = {
		{.kind = LTTNG_UST_KIND_STRING}, {.kind = LTTNG_UST_KIND_INTEGER, .size = 1}};
	static const struct lttng_ust_schema_struct item = {"item", members, 2};
	static const struct lttng_ust_schema_field nested[] = {
		{.kind = LTTNG_UST_KIND_STRUCT_SEQUENCE, .length_size = 1, .structure = &item},
		{.kind = LTTNG_UST_KIND_STRUCT_ARRAY, .count = 1, .structure = &item},
		{.kind = LTTNG_UST_KIND_SEQUENCE, .length_size = 2, .size = 2}};
	static const struct lttng_ust_schema_field wide = {
		.kind = LTTNG_UST_KIND_SEQUENCE, .length_size = 8, .size = 8};
	static const struct lttng_ust_schema_field dynamic = {.kind = LTTNG_UST_KIND_DYNAMIC};

	table.layouts[BYTE] = steps_create(
		NULL, 0, &(struct lttng_ust_schema_event){.fields = byte, .field_count = 2});
	table.layouts[FAR] = table.layouts[BYTE];
	table.layouts[NESTED] = steps_create(
		&dynamic, 1, &(struct lttng_ust_schema_event){.fields = nested, .field_count = 3});
	table.layouts[WIDE] = steps_create(&wide, 1, &(struct lttng_ust_schema_event){0});
	return 0;
}

TEST(every_prefix_ends_at_its_last_whole_event)
{
	/* clang-format off */
	static const unsigned char events[] = {
		COMPACT(BYTE, 1), 42,
		2, FAR & 0xff, FAR >> 8, 2, 0, 0, 0, 42,
		3, BYTE, 0, 3, 0, 0, 0, 0, 0, 0, 0, 42,
		COMPACT(NESTED, 4), 11, 'c', 0, 2, 'a', 0, 1, 0, 2, 0, 3, 1, 0, 9, 9,
	};
	/* clang-format on */
	static const size_t ends[] = {0, 5, 13, 25, sizeof(events), SIZE_MAX};

	for (size_t size = 0, whole = 0; size <= sizeof(events); size++) {
		const struct packet_scan result = scan(events, size, 0, 4);

		whole += size == ends[whole + 1];
		assert_int_equal(result.size, ends[whole]);
		assert_int_equal(result.event_count, whole);
	}
}

TEST(time_may_wrap_but_stays_within_the_packet)
{
	const uint64_t wrap = 1 << 25;

	assert_int_equal(SCAN(wrap - 1, wrap + 5, COMPACT(BYTE, 5), 0).event_count, 1);
	assert_int_equal(SCAN(wrap - 1, wrap + 4, COMPACT(BYTE, 5), 0).event_count, 0);
	assert_int_equal(SCAN(0, 9, COMPACT(BYTE, 5), 0, COMPACT(BYTE, 4), 0).event_count, 1);
	assert_int_equal(SCAN(5, 9, 3, BYTE, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0).event_count, 0);
}

TEST(unknown_ids_tags_and_overflowing_counts_stop_the_scan)
{
	assert_int_equal(SCAN(0, 0, COMPACT(0, 0), 0).size, 0);
	assert_int_equal(SCAN(0, 0, COMPACT(100, 0), 0).size, 0);
	assert_int_equal(SCAN(0, 0, COMPACT(NESTED, 0), 0, 0, 0, 0, 0, 0).size, 10);
	assert_int_equal(SCAN(0, 0, COMPACT(NESTED, 0), 12, 0, 0, 0, 0, 0, 0).size, 0);
	assert_int_equal(SCAN(0, 0, COMPACT(WIDE, 0), 0, 0, 0, 0, 0, 0, 0, 0).size, 12);
	assert_int_equal(SCAN(0, 0, COMPACT(WIDE, 0), 0, 0, 0, 0, 0, 0, 0, 0x20).size, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_prefix_ends_at_its_last_whole_event),
		cmocka_unit_test(time_may_wrap_but_stays_within_the_packet),
		cmocka_unit_test(unknown_ids_tags_and_overflowing_counts_stop_the_scan),
	};

	return cmocka_run_group_tests(tests, declare, NULL);
}
