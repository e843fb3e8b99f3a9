#include "liblttng-ust/payload/layout.h"

bool reader_skip_elements(struct reader *reader, const struct lttng_ust_schema_field *field,
			  uint64_t count)
{
	if (!field_has_members(field))
		return reader_advance(reader, count, field->size);
	for (; count; count--) {
		const unsigned char *start = reader->at;

		for (uint32_t i = 0; i < field->structure->field_count; i++) {
			if (!reader_skip_field(reader, &field->structure->fields[i]))
				return false;
		}
		/* The payload's size does not bound the count of structs that take no room. */
		if (reader->at == start)
			break;
	}
	return true;
}

bool reader_skip_field(struct reader *reader, const struct lttng_ust_schema_field *field)
{
	uint64_t count;

	if (field_is_hidden(field) && !reader->has_hidden)
		return true;
	if (field->kind == LTTNG_UST_KIND_STRING)
		return reader_skip_string(reader);
	return reader_enter(reader, field, &count) && reader_skip_elements(reader, field, count);
}

static uint32_t saturate(uint64_t size)
{
	return size < LAYOUT_VARIABLE ? (uint32_t)size : LAYOUT_VARIABLE;
}

uint32_t layout_element_size(const struct lttng_ust_schema_field *field)
{
	uint64_t size = 0;

	if (!field_has_members(field))
		return field->kind == LTTNG_UST_KIND_STRING ? LAYOUT_VARIABLE : field->size;
	for (uint32_t i = 0; i < field->structure->field_count; i++)
		size += layout_field_size(&field->structure->fields[i]);
	return saturate(size);
}

uint32_t layout_field_size(const struct lttng_ust_schema_field *field)
{
	if (field_is_sequence(field))
		return LAYOUT_VARIABLE;
	if (field->kind == LTTNG_UST_KIND_ARRAY || field->kind == LTTNG_UST_KIND_STRUCT_ARRAY)
		return saturate((uint64_t)field->count * layout_element_size(field));
	return layout_element_size(field);
}

/* The fields that this one gives with all its arrays unrolled, an empty struct counting as one. */
static uint32_t unrolled_width(const struct lttng_ust_schema_field *field)
{
	uint64_t width = 0;

	for (uint32_t i = 0; field_has_members(field) && i < field->structure->field_count; i++)
		width += unrolled_width(&field->structure->fields[i]);
	width = width ? saturate(width) : 1;
	return saturate(field->kind == LTTNG_UST_KIND_STRUCT_ARRAY ? width * field->count : width);
}

bool layout_has_columns(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE ||
	       (field->kind == LTTNG_UST_KIND_STRUCT_ARRAY &&
		unrolled_width(field) > LAYOUT_MAX_UNROLLED);
}
