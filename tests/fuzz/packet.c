/*
 * The recorder's walk over the events of a packet. What it keeps must pass a second walk whole.
 *
 * Sources: cli/record/packet.c cli/record/ticks.c
 */
#include <stdlib.h>

#include "cli/record/packet.h"
#include "common/base/array.h"

static struct layout_table table;

/* Event 8 + n has the fields from the nth on. */
static void declare(void)
{
	static const struct lttng_ust_schema_struct empty = {"empty", NULL, 0};
	static const struct lttng_ust_schema_field members[] = {
		{.kind = LTTNG_UST_KIND_STRING},
		{.kind = LTTNG_UST_KIND_STRUCT_SEQUENCE, .length_size = 8, .structure = &empty}};
	static const struct lttng_ust_schema_struct item = {"item", members, ARRAY_SIZE(members)};
	static const struct lttng_ust_schema_field fields[] = {
		{.kind = LTTNG_UST_KIND_ARRAY, .size = 8, .count = UINT32_MAX},
		{.kind = LTTNG_UST_KIND_STRUCT_ARRAY, .count = 2, .structure = &item},
		{.kind = LTTNG_UST_KIND_STRUCT_SEQUENCE, .length_size = 4, .structure = &item},
		{.kind = LTTNG_UST_KIND_SEQUENCE, .length_size = 8, .size = 8},
		{.kind = LTTNG_UST_KIND_DYNAMIC},
		{.kind = LTTNG_UST_KIND_INTEGER, .size = 2}};

	for (uint32_t n = 0; n <= ARRAY_SIZE(fields); n++)
		table.layouts[8 + n] = steps_create(fields + n, ARRAY_SIZE(fields) - n,
						    &(struct lttng_ust_schema_event){0});
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct packet_scan first, second;

	if (!table.layouts[8])
		declare();
	first = packet_scan(&table, data, size, 1000, UINT64_C(1) << 40);
	second = packet_scan(&table, data, first.size, 1000, UINT64_C(1) << 40);
	if (first.size > size || first.event_count > first.size / 4 || second.size != first.size ||
	    second.event_count != first.event_count)
		abort();
	return 0;
}
