/*
 * The values follow each other with no padding:
 *
 *   integer, enum     64 bits, in the host's byte order whatever the field's
 *   float             a double
 *   string            a pointer
 *   array, sequence   an unsigned long count, then a pointer
 */
#include "liblttng-ust/events/compat/values.h"

#include <string.h>

#include "liblttng-ust/context/scalar.h"

static void take(const char **values, void *value, size_t size)
{
	memcpy(value, *values, size);
	*values += size;
}

static unsigned char *put_elements(struct lttng_ust_stage *stage, unsigned char *cursor,
				   const struct lttng_ust_schema_field *field, const char **values)
{
	unsigned long count;
	const char *elements;

	take(values, &count, sizeof(count));
	take(values, &elements, sizeof(elements));
	if (field->kind == LTTNG_UST_KIND_SEQUENCE) {
		cursor = scalar_put_integer(cursor, count, field->length_size);
		if (field->length_size < sizeof(count))
			count &= (1UL << (8 * field->length_size)) - 1;
	}
	return scalar_put_elements(stage, cursor, field, elements, count);
}

static unsigned char *put_field(struct lttng_ust_stage *stage, unsigned char *cursor,
				const struct lttng_ust_schema_field *field, const char **values)
{
	union lttng_ust_value value;

	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
	case LTTNG_UST_KIND_ENUM:
		take(values, &value.u, sizeof(value.u));
		if (field->flags & LTTNG_UST_FLAG_NETWORK)
			value.u = __builtin_bswap64(value.u) >> (64 - 8 * field->size);
		return scalar_put_integer(cursor, value.u, field->size);
	case LTTNG_UST_KIND_FLOAT:
		take(values, &value.d, sizeof(value.d));
		return scalar_put_float(cursor, value.d, field->size);
	case LTTNG_UST_KIND_STRING:
		take(values, &value.string, sizeof(value.string));
		return lttng_ust_stage_string(stage, cursor, value.string);
	default:
		return put_elements(stage, cursor, field, values);
	}
}

void values_record(const struct lttng_ust_event *event, const char *values, const void *caller)
{
	struct lttng_ust_stage stage;
	unsigned char *cursor = lttng_ust_stage_begin(&stage, LTTNG_UST_STAGE_HAS_HIDDEN);

	for (uint32_t i = 0; i < event->schema.field_count; i++) {
		cursor = lttng_ust_stage_reserve(&stage, cursor, 0);
		cursor = put_field(&stage, cursor, &event->schema.fields[i], &values);
	}
	lttng_ust_stage_commit(&stage, cursor, event, caller);
}

bool values_fit_word(const struct lttng_ust_schema_event *schema)
{
	size_t size = 0;

	for (uint32_t i = 0; i < schema->field_count; i++) {
		const struct lttng_ust_schema_field *field = &schema->fields[i];

		if ((field->kind != LTTNG_UST_KIND_INTEGER && field->kind != LTTNG_UST_KIND_ENUM) ||
		    (field->flags & (LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HIDDEN)))
			return false;
		size += field->size;
	}
	return size && size <= sizeof(uint64_t);
}

uint64_t values_pack(const struct lttng_ust_schema_event *schema, const char *values)
{
	uint64_t word = 0, value;

	for (uint32_t i = 0, shift = 0; i < schema->field_count; i++) {
		take(&values, &value, sizeof(value));
		word = (word & ((UINT64_C(1) << shift) - 1)) | value << shift;
		shift += 8 * schema->fields[i].size;
	}
	return word;
}
