/* A marker's printf format, parsed into the fields that it records. */
#ifndef COMMON_MARKER_FORMAT_H
#define COMMON_MARKER_FORMAT_H

#include <float.h>
#include <stdbool.h>

#include <lttng/ust-schema.h>

#include "common/base/compiler.h"

#define MARKER_MAX_FORMAT_LENGTH 4096
#define MARKER_MAX_FIELDS 256
#define MARKER_MAX_NUMBERED_ARGS 64

/* x87 values are padded, and padding never reaches a trace. */
#define MARKER_LONG_DOUBLE_SIZE (LDBL_MANT_DIG == 64 ? 10 : sizeof(long double))

/* A width or a precision that is no number. */
#define MARKER_ABSENT (-1)
#define MARKER_STAR (-2)

/* Bit N of a conversion's flags stands for character N. */
#define MARKER_FLAG_CHARACTERS "-+ #0'I"
#define MARKER_FLAG_LEFT 1
#define MARKER_FLAG_ALTERNATE 8

/* Where a field's value comes from: but for the last, the type to give to va_arg(). */
enum marker_source {
	MARKER_INT,
	MARKER_INT64,
	MARKER_DOUBLE,
	MARKER_LONG_DOUBLE,
	MARKER_STRING,
	MARKER_WIDE_STRING,
	MARKER_BYTES, /* a pointer, after an int if the length is a star */
	MARKER_ERRNO,
};

/* How to record one field. */
struct marker_step {
	uint8_t source; /* enum marker_source */
	uint8_t size;   /* of an integer's field */
	uint16_t arg_idx;
	int32_t limit; /* a string's precision; with MARKER_STAR, the field before holds it */
	uint16_t length_arg_idx; /* for bytes, whose `limit` is their number or MARKER_STAR */
};

/* Its fields are, in order: a starred width, a starred precision, the value. %% has none. */
struct marker_conversion {
	uint16_t start_off; /* of the % in the text */
	uint16_t end_off;
	char letter;
	uint8_t flags;
	struct marker_step value;
	int32_t width;
	int32_t precision;
	uint16_t width_arg_idx;
	uint16_t precision_arg_idx;
};

struct marker_format {
	char *text;
	struct marker_conversion *conversions;
	struct lttng_ust_schema_field *fields;
	struct marker_step *steps; /* one for each field */
	uint32_t conversion_count;
	uint32_t field_count;
	/* With %1$d, the marker_source of each argument. Else the steps take them in turn. */
	uint32_t numbered_count;
	uint8_t numbered[MARKER_MAX_NUMBERED_ARGS];
};

/* Returns 0, -ENOMEM, or -EINVAL with a static `*reason`. A failure leaves nothing to free. */
int marker_format_init(struct marker_format *format, const char *text,
		       const char **reason) MUST_CHECK;
void marker_format_fini(struct marker_format *format);

/* The length of the identifier that a text begins with. */
size_t marker_word_length(const char *text);

/* Derives the fields and the steps from the conversions. Returns 0 or -ENOMEM. */
int marker_format_lay_out(struct marker_format *format) MUST_CHECK;

#endif
