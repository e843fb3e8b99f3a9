/*
 * event:  name, uint32_t level, uint32_t has URI, [URI], fields
 * fields: uint32_t count, then for each: name, struct wire_shape, [enum, media type or struct]
 * enum:   name, uint32_t count, then for each: text, uint64_t first, uint64_t last, uint32_t flags
 * struct: name, fields
 */
#include "common/wire/fields.h"

#include <string.h>

#include "common/base/table.h"
#include "common/schema/schema.h"

static void put_enum(struct buffer *buffer, const struct lttng_ust_schema_enum *enumeration)
{
	wire_put_text(buffer, enumeration->name);
	wire_put_u32(buffer, enumeration->label_count);
	for (uint32_t i = 0; i < enumeration->label_count && !buffer->failed; i++) {
		const struct lttng_ust_schema_label *label = &enumeration->labels[i];

		wire_put_text(buffer, label->text);
		wire_put(buffer, &label->first, sizeof(label->first));
		wire_put(buffer, &label->last, sizeof(label->last));
		wire_put_u32(buffer, label->flags);
	}
}

void wire_put_fields(struct buffer *buffer, const struct lttng_ust_schema_field *fields,
		     uint32_t count)
{
	wire_put_u32(buffer, count);
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		const struct wire_shape shape = {field->kind, field->size, field->length_size,
						 field->flags, field->count};

		wire_put_text(buffer, field->name);
		wire_put(buffer, &shape, sizeof(shape));
		if (field->kind == LTTNG_UST_KIND_ENUM) {
			put_enum(buffer, field->enumeration);
		} else if (field_is_blob(field)) {
			wire_put_text(buffer, field_media_type(field));
		} else if (field_has_members(field)) {
			wire_put_text(buffer, field->structure->name);
			wire_put_fields(buffer, field->structure->fields,
					field->structure->field_count);
		}
	}
}

void wire_put_event(struct buffer *buffer, const struct lttng_ust_schema_event *event)
{
	wire_put_text(buffer, event->name);
	wire_put_u32(buffer, event->loglevel);
	wire_put_u32(buffer, event->model_uri != NULL);
	if (event->model_uri)
		wire_put_text(buffer, event->model_uri);
	wire_put_fields(buffer, event->fields, event->field_count);
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 29);
}

uint64_t wire_enum_key(const struct lttng_ust_schema_field *field)
{
	const struct lttng_ust_schema_enum *enumeration = field->enumeration;
	uint64_t key = table_hash_text(mix(0, field->size << 8 | field->flags), enumeration->name);

	for (uint32_t i = 0; i < enumeration->label_count; i++) {
		const struct lttng_ust_schema_label *label = &enumeration->labels[i];

		key = mix(mix(mix(key, label->first), label->last), label->flags);
		key = table_hash_text(key, label->text);
	}
	return key;
}
