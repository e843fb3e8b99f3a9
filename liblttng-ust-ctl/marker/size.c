#include "liblttng-ust-ctl/marker/size.h"

#include <stdbool.h>
#include <string.h>

/* Sums stop here, so that hostile counts cannot wrap them. */
#define SIZE_CEILING (INT64_MAX / 2)

struct walk {
	const unsigned char *payload;
	size_t available;
	uint64_t off;
};

static int64_t product(uint64_t count, int64_t size)
{
	if (size <= 0)
		return count ? size : 0;
	return count > (uint64_t)(SIZE_CEILING / size) ? SIZE_CEILING : (int64_t)count * size;
}

static int64_t fields_size(const struct lttng_ust_schema_field *fields, uint32_t count);

static int64_t element_size(const struct lttng_ust_schema_field *field)
{
	if (field->kind < LTTNG_UST_KIND_STRUCT)
		return field->size;
	return fields_size(field->structure->fields, field->structure->field_count);
}

static int64_t field_size(const struct lttng_ust_schema_field *field)
{
	if (field->flags & LTTNG_UST_FLAG_HIDDEN)
		return 0;
	switch (field->kind) {
	case LTTNG_UST_KIND_STRING:
	case LTTNG_UST_KIND_SEQUENCE:
	case LTTNG_UST_KIND_STRUCT_SEQUENCE:
		return -1;
	case LTTNG_UST_KIND_ARRAY:
	case LTTNG_UST_KIND_STRUCT_ARRAY:
		return product(field->count, element_size(field));
	default:
		return element_size(field);
	}
}

static int64_t fields_size(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	int64_t total = 0;

	for (uint32_t i = 0; i < count; i++) {
		int64_t size = field_size(&fields[i]);

		if (size < 0)
			return -1;
		total = total + size < SIZE_CEILING ? total + size : SIZE_CEILING;
	}
	return total;
}

int64_t marker_static_size(const struct lttng_ust_schema_event *schema)
{
	return fields_size(schema->fields, schema->field_count);
}

static bool is_cut_short(const struct walk *walk)
{
	return walk->off > walk->available;
}

static uint64_t read_count(struct walk *walk, uint8_t size)
{
	union {
		uint8_t u8;
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} count = {.u64 = 0};

	walk->off += size;
	if (!is_cut_short(walk))
		memcpy(&count, walk->payload + walk->off - size, size);
	return size == 1 ? count.u8 : size == 2 ? count.u16 : size == 4 ? count.u32 : count.u64;
}

static void walk_fields(struct walk *walk, const struct lttng_ust_schema_field *fields,
			uint32_t count);

/* For a field whose size varies. */
static void walk_field(struct walk *walk, const struct lttng_ust_schema_field *field)
{
	uint64_t count = field->kind == LTTNG_UST_KIND_STRUCT ? 1 : field->count;
	size_t left = walk->available - walk->off;
	int64_t size;

	if (field->kind == LTTNG_UST_KIND_STRING) {
		walk->off +=
			(left ? strnlen((const char *)walk->payload + walk->off, left) : 0) + 1;
		return;
	}
	if (field->kind == LTTNG_UST_KIND_SEQUENCE || field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE)
		count = read_count(walk, field->length_size);
	size = element_size(field);
	if (size >= 0) {
		walk->off += product(count, size);
		return;
	}
	/* An element whose size varies takes a byte or more, so this ends with the payload. */
	for (; count && !is_cut_short(walk); count--)
		walk_fields(walk, field->structure->fields, field->structure->field_count);
}

static void walk_fields(struct walk *walk, const struct lttng_ust_schema_field *fields,
			uint32_t count)
{
	for (uint32_t i = 0; i < count && !is_cut_short(walk); i++) {
		int64_t size = field_size(&fields[i]);

		if (size < 0)
			walk_field(walk, &fields[i]);
		else
			walk->off += size;
	}
}

uint64_t marker_payload_size(const struct lttng_ust_schema_event *schema,
			     const unsigned char *payload, size_t available)
{
	struct walk walk = {payload, available, 0};

	walk_fields(&walk, schema->fields, schema->field_count);
	return walk.off;
}
