/*
 * event:  name, uint32_t level, uint32_t has URI, [URI], fields
 * fields: uint32_t count, then for each: name, struct wire_shape, [enum or struct]
 * enum:   name, uint32_t count, then for each: text, uint64_t first, uint64_t last, uint32_t flags
 * struct: name, fields
 */
#include "common/wire/fields.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema.h"
#include "common/table.h"

#define BLOCK_BYTES 16384
#define APP_PREFIX "$app."
#define TAG_SUFFIX "_tag"

struct wire_shape {
	uint8_t kind, size, length_size, flags;
	uint32_t count;
};

struct wire_block {
	struct wire_block *older;
	size_t used, capacity;
	alignas(uint64_t) unsigned char bytes[];
};

void *wire_arena_alloc(struct wire_arena *arena, size_t count, size_t size)
{
	const size_t bytes = (count * size + alignof(uint64_t) - 1) & ~(alignof(uint64_t) - 1);
	struct wire_block *block = arena->newest;

	if (!block || bytes > block->capacity - block->used) {
		const size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;

		block = malloc(sizeof(*block) + capacity);
		if (!block)
			return NULL;
		*block = (struct wire_block){.older = arena->newest, .capacity = capacity};
		arena->newest = block;
	}
	block->used += bytes;
	return memset(block->bytes + block->used - bytes, 0, bytes);
}

void wire_arena_fini(struct wire_arena *arena)
{
	while (arena->newest) {
		struct wire_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
}

static bool has_members(uint8_t kind)
{
	return kind >= LTTNG_UST_KIND_STRUCT && kind <= LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

static void put_enum(struct wire_buffer *buffer, const struct lttng_ust_schema_enum *enumeration)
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

void wire_put_fields(struct wire_buffer *buffer, const struct lttng_ust_schema_field *fields,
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
		} else if (has_members(field->kind)) {
			wire_put_text(buffer, field->structure->name);
			wire_put_fields(buffer, field->structure->fields,
					field->structure->field_count);
		}
	}
}

void wire_put_event(struct wire_buffer *buffer, const struct lttng_ust_schema_event *event)
{
	wire_put_text(buffer, event->name);
	wire_put_u32(buffer, event->loglevel);
	wire_put_u32(buffer, event->model_uri != NULL);
	if (event->model_uri)
		wire_put_text(buffer, event->model_uri);
	wire_put_fields(buffer, event->fields, event->field_count);
}

static void *fail(struct wire_cursor *cursor)
{
	cursor->failed = true;
	return NULL;
}

static void *allocate(struct wire_cursor *cursor, struct wire_arena *arena, size_t count,
		      size_t size)
{
	void *memory = cursor->failed ? NULL : wire_arena_alloc(arena, count, size);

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

static const struct lttng_ust_schema_enum *get_enum(struct wire_cursor *cursor,
						    struct wire_arena *arena)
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
get_fields(struct wire_cursor *cursor, struct wire_arena *arena, uint32_t *count, int depth);

static const struct lttng_ust_schema_struct *get_struct(struct wire_cursor *cursor,
							struct wire_arena *arena, int depth)
{
	struct lttng_ust_schema_struct *result = allocate(cursor, arena, 1, sizeof(*result));

	if (!result || depth > LTTNG_UST_MAX_NESTING)
		return fail(cursor);
	result->name = get_name(cursor);
	result->fields = get_fields(cursor, arena, &result->field_count, depth);
	return result;
}

static const struct lttng_ust_schema_field *
get_fields(struct wire_cursor *cursor, struct wire_arena *arena, uint32_t *count, int depth)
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
		else if (has_members(shape.kind))
			fields[i].structure = get_struct(cursor, arena, depth + 1);
	}
	return cursor->failed ? NULL : fields;
}

const struct lttng_ust_schema_event *wire_get_event(struct wire_cursor *cursor,
						    struct wire_arena *arena)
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
							 struct wire_arena *arena)
{
	uint32_t count;
	const struct lttng_ust_schema_field *field = get_fields(cursor, arena, &count, 0);

	if (!field || count != 1 || field->kind != LTTNG_UST_KIND_ENUM ||
	    !fields_are_valid(field, 1))
		return fail(cursor);
	return field;
}

/* A field with the name that metadata gives an application's context, or its tag. */
static struct lttng_ust_schema_field stand_in(struct wire_arena *arena, const char *context,
					      const char *suffix)
{
	char *name = wire_arena_alloc(arena, strlen(context) + strlen(suffix) + 1, 1);

	if (name) {
		stpcpy(stpcpy(name, context), suffix);
		for (char *mark = name; (mark = strpbrk(mark, "$.:"));)
			*mark = '_';
	}
	return (struct lttng_ust_schema_field){.name = name, .kind = LTTNG_UST_KIND_STRING};
}

static bool contexts_are_valid(struct wire_arena *arena,
			       const struct lttng_ust_schema_field *contexts, uint32_t count)
{
	struct lttng_ust_schema_field *named = wire_arena_alloc(arena, count, 2 * sizeof(*named));
	uint32_t named_count = 0;

	if (!named)
		return false;
	for (const struct lttng_ust_schema_field *field = contexts; count; count--, field++) {
		if (field->flags & LTTNG_UST_FLAG_HIDDEN)
			return false;
		if (field->kind == LTTNG_UST_KIND_INTEGER || field->kind == LTTNG_UST_KIND_ARRAY) {
			named[named_count++] = *field;
		} else if (field->kind == LTTNG_UST_KIND_DYNAMIC &&
			   !strncmp(field->name, APP_PREFIX, strlen(APP_PREFIX))) {
			named[named_count++] = stand_in(arena, field->name, "");
			named[named_count++] = stand_in(arena, field->name, TAG_SUFFIX);
		} else {
			return false;
		}
	}
	return fields_are_valid(named, named_count);
}

const struct lttng_ust_schema_field *wire_get_contexts(struct wire_cursor *cursor,
						       struct wire_arena *arena, uint32_t *count)
{
	const struct lttng_ust_schema_field *contexts = get_fields(cursor, arena, count, 0);

	if (!contexts || *count > WIRE_MAX_CONTEXTS || !contexts_are_valid(arena, contexts, *count))
		return fail(cursor);
	return contexts;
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
