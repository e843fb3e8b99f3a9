/* Events that are declared and emitted at run time. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/base/log.h"
#include "common/schema/schema.h"
#include "liblttng-ust/context/scalar.h"
#include "liblttng-ust/emit/stage.h"

struct created_event {
	struct lttng_ust_event event;
	struct lttng_ust_event *list[1];
	struct lttng_ust_provider provider;
	struct lttng_ust_schema_event *schema;
};

int lttng_ust_event_create(const struct lttng_ust_schema_event *schema,
			   struct lttng_ust_event **event)
{
	const char *reason = schema && event ? schema_check(schema) : "an argument is NULL";
	struct created_event *created;
	int error = -ENOMEM;

	if (reason) {
		lttng_ust_log_debug("cannot create an event: %s", reason);
		return -EINVAL;
	}
	created = calloc(1, sizeof(*created));
	if (!created)
		return -ENOMEM;
	created->schema = schema_copy(schema);
	if (created->schema) {
		created->event.schema = *created->schema;
		created->list[0] = &created->event;
		created->provider = (struct lttng_ust_provider){sizeof(created->provider), 1,
								created->list, NULL};
		error = lttng_ust_provider_register(&created->provider);
	}
	if (error)
		lttng_ust_event_destroy(&created->event);
	else
		*event = &created->event;
	return error;
}

void lttng_ust_event_destroy(struct lttng_ust_event *event)
{
	struct created_event *created;

	if (!event)
		return;
	created = CONTAINER_OF(event, struct created_event, event);
	lttng_ust_provider_unregister(&created->provider);
	free(created->schema);
	free(created);
}

const char *lttng_ust_event_check(const struct lttng_ust_schema_event *schema)
{
	return schema ? schema_check(schema) : "it is NULL";
}

static unsigned char *put_fields(struct lttng_ust_stage *stage, unsigned char *cursor,
				 const struct lttng_ust_schema_field *fields, uint32_t count,
				 const union lttng_ust_value *values);

/* Writes a sequence's length, cut to what its type can hold, and returns that. */
static size_t put_length(unsigned char **cursor, const struct lttng_ust_schema_field *field,
			 size_t count)
{
	uint64_t most = UINT64_MAX >> (64 - 8 * field->length_size);

	if (count > most)
		count = (size_t)most;
	*cursor = scalar_put_integer(*cursor, count, field->length_size);
	return count;
}

static unsigned char *put_elements(struct lttng_ust_stage *stage, unsigned char *cursor,
				   const struct lttng_ust_schema_field *field,
				   const union lttng_ust_value *value)
{
	size_t count = field->kind == LTTNG_UST_KIND_ARRAY
			       ? field->count
			       : put_length(&cursor, field, value->elements.count);

	return scalar_put_elements(stage, cursor, field, value->elements.data, count);
}

static unsigned char *put_structs(struct lttng_ust_stage *stage, unsigned char *cursor,
				  const struct lttng_ust_schema_field *field,
				  const union lttng_ust_value *value)
{
	const struct lttng_ust_schema_struct *type = field->structure;
	size_t count = field->kind == LTTNG_UST_KIND_STRUCT_ARRAY ? field->count : 1;

	if (field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE)
		count = put_length(&cursor, field, value->members.count);
	for (size_t i = 0; i < count && type->field_count && !(stage->flags & STAGE_FAILED); i++)
		cursor = put_fields(stage, cursor, type->fields, type->field_count,
				    value->members.values + i * type->field_count);
	return cursor;
}

static unsigned char *put_fields(struct lttng_ust_stage *stage, unsigned char *cursor,
				 const struct lttng_ust_schema_field *fields, uint32_t count,
				 const union lttng_ust_value *values)
{
	for (const struct lttng_ust_schema_field *field = fields; count;
	     count--, field++, values++) {
		if ((field->flags & LTTNG_UST_FLAG_HIDDEN) &&
		    !(stage->flags & LTTNG_UST_STAGE_HAS_HIDDEN))
			continue;
		if (cursor + sizeof(uint64_t) > stage_limit(stage))
			cursor = lttng_ust_stage_reserve(stage, cursor, 0);
		if (field->kind == LTTNG_UST_KIND_INTEGER || field->kind == LTTNG_UST_KIND_ENUM)
			cursor = scalar_put_integer(cursor, values->u, field->size);
		else if (field->kind == LTTNG_UST_KIND_FLOAT)
			cursor = scalar_put_float(cursor, values->d, field->size);
		else if (field->kind == LTTNG_UST_KIND_STRING)
			cursor = lttng_ust_stage_string(stage, cursor, values->string);
		else if (field->kind == LTTNG_UST_KIND_ARRAY ||
			 field->kind == LTTNG_UST_KIND_SEQUENCE)
			cursor = put_elements(stage, cursor, field, values);
		else
			cursor = put_structs(stage, cursor, field, values);
	}
	return cursor;
}

void lttng_ust_event_emit(const struct lttng_ust_event *event, const union lttng_ust_value *values)
{
	struct lttng_ust_stage stage;
	unsigned char *cursor;

	if (!lttng_ust_event_enabled(event))
		return;
	cursor = lttng_ust_stage_begin(&stage, lttng_ust_stage_flags(event));
	cursor =
		put_fields(&stage, cursor, event->schema.fields, event->schema.field_count, values);
	lttng_ust_stage_commit(&stage, cursor, event, __builtin_return_address(0));
}
