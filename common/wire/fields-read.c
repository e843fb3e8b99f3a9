/* Reads what fields.c writes. Traced programs need none of this. */
#include "common/schema/contexts.h"
#include "common/schema/schema.h"
#include "common/wire/fields.h"

static void *fail(struct wire_cursor *cursor)
{
	cursor->failed = true;
	return NULL;
}

static void *allocate(struct wire_cursor *cursor, struct arena *arena, size_t count, size_t size)
{
	void *memory = cursor->failed ? NULL : arena_alloc(arena, count, size);

	return memory ? memory : fail(cursor);
}

static const char *get_name(struct wire_cursor *cursor)
{
	return wire_get_text(cursor, LTTNG_UST_MAX_NAME_LENGTH);
}

static uint32_t get_count(struct wire_cursor *cursor, uint32_t limit)
{
	const uint32_t count = wire_get_u32(cursor);

	if (count <= limit)
		return count;
	fail(cursor);
	return 0;
}

static const struct lttng_ust_schema_enum *get_enum(struct wire_cursor *cursor, struct arena *arena)
{
	const char *name = get_name(cursor);
	const uint32_t count = get_count(cursor, LTTNG_UST_MAX_ENUM_ENTRIES);
	struct lttng_ust_schema_label *labels = allocate(cursor, arena, count, sizeof(*labels));
	struct lttng_ust_schema_enum *result = allocate(cursor, arena, 1, sizeof(*result));

	if (!labels || !result)
		return NULL;
	for (uint32_t i = 0; i < count && !cursor->failed; i++) {
		labels[i].text = get_name(cursor);
		wire_get(cursor, &labels[i].first, sizeof(labels[i].first));
		wire_get(cursor, &labels[i].last, sizeof(labels[i].last));
		labels[i].flags = wire_get_u32(cursor);
	}
	*result = (struct lttng_ust_schema_enum){name, labels, count};
	return result;
}

static const struct lttng_ust_schema_field *
get_fields(struct wire_cursor *cursor, struct arena *arena, uint32_t *count, int depth);

static const struct lttng_ust_schema_struct *get_struct(struct wire_cursor *cursor,
							struct arena *arena, int depth)
{
	struct lttng_ust_schema_struct *result = allocate(cursor, arena, 1, sizeof(*result));

	if (!result || depth > LTTNG_UST_MAX_NESTING)
		return fail(cursor);
	result->name = get_name(cursor);
	result->fields = get_fields(cursor, arena, &result->field_count, depth);
	return result;
}

static const struct lttng_ust_schema_field *
get_fields(struct wire_cursor *cursor, struct arena *arena, uint32_t *count, int depth)
{
	struct lttng_ust_schema_field *fields;

	*count = get_count(cursor, LTTNG_UST_MAX_FIELDS);
	fields = allocate(cursor, arena, *count, sizeof(*fields));
	for (uint32_t i = 0; fields && i < *count && !cursor->failed; i++) {
		const char *name = get_name(cursor);
		struct wire_shape shape;

		wire_get(cursor, &shape, sizeof(shape));
		fields[i] = (struct lttng_ust_schema_field){.name = name,
							    .kind = shape.kind,
							    .size = shape.size,
							    .length_size = shape.length_size,
							    .flags = shape.flags,
							    .count = shape.count};
		if (shape.kind == LTTNG_UST_KIND_ENUM)
			fields[i].enumeration = get_enum(cursor, arena);
		else if (field_is_blob(&fields[i]))
			fields[i].enumeration = LTTNG_UST_MEDIA_TYPE(get_name(cursor));
		else if (field_has_members(&fields[i]))
			fields[i].structure = get_struct(cursor, arena, depth + 1);
	}
	return cursor->failed ? NULL : fields;
}

const struct lttng_ust_schema_event *wire_get_event(struct wire_cursor *cursor, struct arena *arena)
{
	struct lttng_ust_schema_event *event = allocate(cursor, arena, 1, sizeof(*event));

	if (!event)
		return NULL;
	event->name = get_name(cursor);
	event->loglevel = (int32_t)wire_get_u32(cursor);
	if (wire_get_u32(cursor))
		event->model_uri = wire_get_text(cursor, LTTNG_UST_MAX_URI_LENGTH);
	event->fields = get_fields(cursor, arena, &event->field_count, 0);
	return cursor->failed || schema_check(event) ? fail(cursor) : event;
}

static bool fields_are_valid(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	const struct lttng_ust_schema_event event = {
		.name = "any", .fields = fields, .field_count = count};

	return !schema_check(&event);
}

const struct lttng_ust_schema_field *wire_get_enum_field(struct wire_cursor *cursor,
							 struct arena *arena)
{
	uint32_t count;
	const struct lttng_ust_schema_field *field = get_fields(cursor, arena, &count, 0);

	if (!field || count != 1 || field->kind != LTTNG_UST_KIND_ENUM ||
	    !fields_are_valid(field, 1))
		return fail(cursor);
	return field;
}

static bool contexts_are_valid(struct arena *arena, const struct lttng_ust_schema_field *contexts,
			       uint32_t count)
{
	for (const struct lttng_ust_schema_field *field = contexts; field < contexts + count;
	     field++) {
		const bool is_plain = field->kind == LTTNG_UST_KIND_INTEGER ||
				      field->kind == LTTNG_UST_KIND_ARRAY;

		if (field_is_hidden(field) ||
		    !(is_plain ? fields_are_valid(field, 1)
			       : field->kind == LTTNG_UST_KIND_DYNAMIC &&
					 context_is_app_name(field->name)))
			return false;
	}
	return contexts_as_fields(arena, contexts, count);
}

const struct lttng_ust_schema_field *wire_get_contexts(struct wire_cursor *cursor,
						       struct arena *arena, uint32_t *count)
{
	const struct lttng_ust_schema_field *contexts = get_fields(cursor, arena, count, 0);

	if (!contexts || *count > CHANNEL_MAX_CONTEXTS ||
	    !contexts_are_valid(arena, contexts, *count))
		return fail(cursor);
	return contexts;
}
