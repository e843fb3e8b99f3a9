/* Finding one's way through a payload. Async-signal-safe, and never reads past its end. */
#ifndef COMMON_SCHEMA_LAYOUT_H
#define COMMON_SCHEMA_LAYOUT_H

#include <string.h>

#include "common/schema/schema.h"

/* The size of a field that has none fixed, or one too large for any payload. */
#define LAYOUT_VARIABLE UINT32_MAX

struct payload {
	const unsigned char *start;
	const unsigned char *end;
};

/* A place in a payload. */
struct walk {
	const unsigned char *at;
	const unsigned char *end;
	bool has_hidden;
	uint64_t lacking; /* after a move that failed: it needed at least this many more bytes */
};

/* Reads no more than `size` bytes: a wider load would wait for the stores that staged them. */
static ALWAYS_INLINE uint64_t read_unsigned(const unsigned char *at, unsigned int size)
{
	uint16_t u16;
	uint32_t u32;
	uint64_t u64;

	if (size == sizeof(u32)) {
		memcpy(&u32, at, sizeof(u32));
		return u32;
	}
	if (size == sizeof(u64)) {
		memcpy(&u64, at, sizeof(u64));
		return u64;
	}
	if (size == sizeof(u16)) {
		memcpy(&u16, at, sizeof(u16));
		return u16;
	}
	return *at;
}

/* Like every function that moves a walk, it returns false if the payload ends too soon. */
static inline bool walk_advance(struct walk *walk, uint64_t count, uint32_t size)
{
	uint64_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		bytes = UINT64_MAX;
	if (bytes > (uint64_t)(walk->end - walk->at)) {
		walk->lacking = bytes - (uint64_t)(walk->end - walk->at);
		return false;
	}
	walk->at += bytes;
	return true;
}

/* At the start of a field: moves to its first element, and says how many it has. */
static inline bool walk_enter(struct walk *walk, const struct lttng_ust_schema_field *field,
			      uint64_t *count)
{
	const unsigned char *start = walk->at;

	if (!field_is_sequence(field)) {
		*count = field_is_array(field) ? field->count : 1;
		return true;
	}
	if (!walk_advance(walk, 1, field->length_size))
		return false;
	*count = read_unsigned(start, field->length_size);
	return true;
}

static inline bool walk_skip_string(struct walk *walk)
{
	const unsigned char *nul = memchr(walk->at, 0, (size_t)(walk->end - walk->at));

	if (nul)
		walk->at = nul + 1;
	else
		walk->lacking = 1;
	return nul != NULL;
}

bool walk_skip_field(struct walk *walk, const struct lttng_ust_schema_field *field);
bool walk_skip_fields(struct walk *walk, const struct lttng_ust_schema_field *fields,
		      uint32_t count);
bool walk_skip_elements(struct walk *walk, const struct lttng_ust_schema_field *field,
			uint64_t count);

/* Sizes in a payload with or without its hidden fields, or LAYOUT_VARIABLE. */
uint32_t layout_field_size(const struct lttng_ust_schema_field *field, bool has_hidden);
uint32_t layout_fields_size(const struct lttng_ust_schema_field *fields, uint32_t count,
			    bool has_hidden);
uint32_t layout_element_size(const struct lttng_ust_schema_field *field, bool has_hidden);

#endif
