/* Schemas as bytes. What is read has passed schema_check(), or its like for contexts. */
#ifndef COMMON_WIRE_FIELDS_H
#define COMMON_WIRE_FIELDS_H

#include <lttng/ust-schema.h>

#include "common/base/arena.h"
#include "common/wire/buffer.h"

struct wire_shape {
	uint8_t kind, size, length_size, flags;
	uint32_t count;
};

void wire_put_fields(struct buffer *buffer, const struct lttng_ust_schema_field *fields,
		     uint32_t count);
void wire_put_event(struct buffer *buffer, const struct lttng_ust_schema_event *event);

/*
 * The arena holds what is read, except its texts, which stay in the message. These fail the
 * cursor, and return NULL, for bad input and for lack of memory.
 */
const struct lttng_ust_schema_event *wire_get_event(struct wire_cursor *cursor,
						    struct arena *arena);
const struct lttng_ust_schema_field *wire_get_contexts(struct wire_cursor *cursor,
						       struct arena *arena, uint32_t *count);
const struct lttng_ust_schema_field *wire_get_enum_field(struct wire_cursor *cursor,
							 struct arena *arena);

/* Equal for two enum fields that one declaration serves. */
uint64_t wire_enum_key(const struct lttng_ust_schema_field *field);

#endif
