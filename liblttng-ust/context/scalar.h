/* Storing values whose type is known only at run time. A number needs 8 bytes of room. */
#ifndef LIBLTTNG_UST_CONTEXT_SCALAR_H
#define LIBLTTNG_UST_CONTEXT_SCALAR_H

#include <stdint.h>
#include <string.h>

#include <lttng/ust-stage.h>

static inline unsigned char *scalar_put_integer(unsigned char *cursor, uint64_t value, size_t size)
{
	memcpy(cursor, &value, sizeof(value));
	return cursor + size;
}

static inline unsigned char *scalar_put_float(unsigned char *cursor, double value, size_t size)
{
	if (size == sizeof(float))
		memcpy(cursor, &(float){(float)value}, sizeof(float));
	else
		memcpy(cursor, &value, sizeof(value));
	return cursor + size;
}

/* The elements of an array, or those that follow a sequence's length. */
static inline unsigned char *scalar_put_elements(struct lttng_ust_stage *stage,
						 unsigned char *cursor,
						 const struct lttng_ust_schema_field *field,
						 const void *elements, size_t count)
{
	if ((field->flags & LTTNG_UST_FLAG_TEXT) && field->size == 1)
		return lttng_ust_stage_text(stage, cursor, elements, count);
	return lttng_ust_stage_elements(stage, cursor, elements, count, field->size);
}

#endif
