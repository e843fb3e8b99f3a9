#include "common/schema/layout.h"

#include <sys/param.h>

#include "common/schema/dynamic.h"

bool walk_skip_fields(struct walk *walk, const struct lttng_ust_schema_field *fields,
		      uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!walk_skip_field(walk, &fields[i]))
			return false;
	}
	return true;
}

bool walk_skip_elements(struct walk *walk, const struct lttng_ust_schema_field *field,
			uint64_t count)
{
	const uint32_t size = count > 1 || !field_has_members(field)
				      ? layout_element_size(field, walk->has_hidden)
				      : LAYOUT_VARIABLE;

	if (size != LAYOUT_VARIABLE)
		return walk_advance(walk, count, size);
	/* A struct whose size varies takes a byte at least, so the payload bounds this loop. */
	for (; count; count--) {

		if (!walk_skip_fields(walk, field->structure->fields,
				      field->structure->field_count))
			return false;
	}
	return true;
}

static bool skip_dynamic(struct walk *walk)
{
	return walk_advance(walk, 1, 1) && walk->at[-1] < DYNAMIC_TAG_COUNT &&
	       walk_skip_field(walk, &dynamic_choices[walk->at[-1]]);
}

bool walk_skip_field(struct walk *walk, const struct lttng_ust_schema_field *field)
{
	uint64_t count;

	if (field_is_hidden(field) && !walk->has_hidden)
		return true;
	if (field->kind == LTTNG_UST_KIND_STRING)
		return walk_skip_string(walk);
	if (field->kind == LTTNG_UST_KIND_DYNAMIC)
		return skip_dynamic(walk);
	return walk_enter(walk, field, &count) && walk_skip_elements(walk, field, count);
}

uint32_t layout_fields_size(const struct lttng_ust_schema_field *fields, uint32_t count,
			    bool has_hidden)
{
	uint64_t size = 0;

	for (uint32_t i = 0; i < count; i++)
		size += layout_field_size(&fields[i], has_hidden);
	return MIN(size, LAYOUT_VARIABLE);
}

uint32_t layout_element_size(const struct lttng_ust_schema_field *field, bool has_hidden)
{
	if (field_has_members(field))
		return layout_fields_size(field->structure->fields, field->structure->field_count,
					  has_hidden);
	if (field->kind == LTTNG_UST_KIND_STRING || field->kind == LTTNG_UST_KIND_DYNAMIC)
		return LAYOUT_VARIABLE;
	return field->size;
}

uint32_t layout_field_size(const struct lttng_ust_schema_field *field, bool has_hidden)
{
	uint64_t size;

	if (field_is_hidden(field) && !has_hidden)
		return 0;
	if (field_is_sequence(field))
		return LAYOUT_VARIABLE;
	size = (uint64_t)layout_element_size(field, has_hidden) *
	       (field_is_array(field) ? field->count : 1);
	return MIN(size, LAYOUT_VARIABLE);
}
