/* Schemas as bytes. What is read has passed schema_check(), or its like for contexts. */
#ifndef COMMON_WIRE_FIELDS_H
#define COMMON_WIRE_FIELDS_H

#include <lttng/ust-schema.h>

#include "common/wire/buffer.h"

/* Holds what is read, except its texts, which stay in the message. All zeros is empty. */
struct wire_arena {
	struct wire_block *newest;
};

/* Zeroed memory, or NULL. */
void *wire_arena_alloc(struct wire_arena *arena, size_t count, size_t size);
void wire_arena_fini(struct wire_arena *arena);

void wire_put_fields(struct wire_buffer *buffer, const struct lttng_ust_schema_field *fields,
		     uint32_t count);
void wire_put_event(struct wire_buffer *buffer, const struct lttng_ust_schema_event *event);

/* These fail the cursor, and return NULL, for bad input and for lack of memory. */
const struct lttng_ust_schema_event *wire_get_event(struct wire_cursor *cursor,
						    struct wire_arena *arena);
const struct lttng_ust_schema_field *wire_get_contexts(struct wire_cursor *cursor,
						       struct wire_arena *arena, uint32_t *count);
const struct lttng_ust_schema_field *wire_get_enum_field(struct wire_cursor *cursor,
							 struct wire_arena *arena);

/* Equal for two enum fields that one declaration serves. */
uint64_t wire_enum_key(const struct lttng_ust_schema_field *field);

#endif
