/* Finding one's way through a payload. Async-signal-safe, and never reads past its end. */
#ifndef LIBLTTNG_UST_PAYLOAD_LAYOUT_H
#define LIBLTTNG_UST_PAYLOAD_LAYOUT_H

#include <string.h>

#include "liblttng-ust/payload/payload.h"

/* The size of a field that has none fixed, or one too large for any payload. */
#define LAYOUT_VARIABLE UINT32_MAX

/* An array of structs is flattened element by element while that gives no more fields. */
#define LAYOUT_MAX_UNROLLED 64

struct reader {
	const unsigned char *at;
	const unsigned char *end;
	bool has_hidden;
};

static inline bool field_is_hidden(const struct lttng_ust_schema_field *field)
{
	return field->flags & LTTNG_UST_FLAG_HIDDEN;
}

static inline bool field_has_members(const struct lttng_ust_schema_field *field)
{
	return field->kind >= LTTNG_UST_KIND_STRUCT;
}

static inline bool field_is_sequence(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_SEQUENCE ||
	       field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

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

/* Like every function that moves a reader, it returns false if the payload ends too soon. */
static inline bool reader_advance(struct reader *reader, uint64_t count, uint32_t size)
{
	uint64_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes) ||
	    bytes > (uint64_t)(reader->end - reader->at))
		return false;
	reader->at += bytes;
	return true;
}

/* At the start of a field: moves to its first element, and says how many it has. */
static inline bool reader_enter(struct reader *reader, const struct lttng_ust_schema_field *field,
				uint64_t *count)
{
	const unsigned char *start = reader->at;

	if (!field_is_sequence(field)) {
		*count = field->kind == LTTNG_UST_KIND_ARRAY ||
					 field->kind == LTTNG_UST_KIND_STRUCT_ARRAY
				 ? field->count
				 : 1;
		return true;
	}
	if (!reader_advance(reader, 1, field->length_size))
		return false;
	*count = read_unsigned(start, field->length_size);
	return true;
}

static inline bool reader_skip_string(struct reader *reader)
{
	const unsigned char *nul = memchr(reader->at, 0, (size_t)(reader->end - reader->at));

	if (nul)
		reader->at = nul + 1;
	return nul != NULL;
}

bool reader_skip_field(struct reader *reader, const struct lttng_ust_schema_field *field);
bool reader_skip_elements(struct reader *reader, const struct lttng_ust_schema_field *field,
			  uint64_t count);

/* Sizes in a payload that has its hidden fields, or LAYOUT_VARIABLE. */
uint32_t layout_field_size(const struct lttng_ust_schema_field *field);
uint32_t layout_element_size(const struct lttng_ust_schema_field *field);

/* Whether flattening turns this field into one sequence for each member. */
bool layout_has_columns(const struct lttng_ust_schema_field *field);

#endif
