/* A growing run of bytes, and the ways to add numbers and untrusted strings to it. */
#ifndef CLI_BASE_TEXT_H
#define CLI_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Starts as zeros. Running out of memory ends the program. */
struct text {
	char *bytes;
	size_t length;
	size_t capacity;
};

enum escaping {
	ESCAPE_BARE,   /* for a terminal: controls and bytes that are not UTF-8 become \x1b */
	ESCAPE_QUOTED, /* the same between quotes, with \" and \\ */
	ESCAPE_JSON,   /* a JSON string; bytes that are not UTF-8 become U+FFFD */
	ESCAPE_CSV,    /* a quoted cell, which no spreadsheet takes for a formula; \\ is doubled */
	ESCAPE_CSV_AGAIN, /* the same for text that has its escapes already */
	ESCAPE_XML,       /* as bare, with entities: for XML or HTML, also in an attribute */
};

void text_grow(struct text *text, size_t count);

/* Room for `count` more bytes, which the caller adds to the length. */
static inline char *text_room(struct text *text, size_t count)
{
	if (!text->bytes || text->capacity - text->length < count)
		text_grow(text, count);
	return text->bytes + text->length;
}

static inline void text_add_bytes(struct text *text, const void *bytes, size_t count)
{
	char *room = text_room(text, count);

	text->length += count;
	if (count)
		memcpy(room, bytes, count);
}

static inline void text_add_byte(struct text *text, char byte)
{
	*text_room(text, 1) = byte;
	text->length++;
}

/* Quicker for a few bytes, if `bytes` is an array of a known `size` of which they are the first. */
static inline void text_add_part(struct text *text, const char *bytes, size_t size, size_t count)
{
	memcpy(text_room(text, size), bytes, size);
	text->length += count;
}

static inline void text_add(struct text *text, const char *string)
{
	text_add_bytes(text, string, strlen(string));
}

void text_printf(struct text *text, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
void text_add_spaces(struct text *text, size_t count);
void text_add_unsigned(struct text *text, uint64_t value);
void text_add_signed(struct text *text, int64_t value);
void text_add_hex(struct text *text, uint64_t value);

/* The last `count` digits, with zeros before them if need be. */
void text_add_padded(struct text *text, uint64_t value, unsigned int count);

/* value / 10^decimals, with all its decimals. */
void text_add_fixed(struct text *text, int64_t value, unsigned int decimals);

/* Digits that read back as the same number. */
void text_add_real(struct text *text, double value, bool is_float);

/* "1.25 ms" */
void text_add_duration(struct text *text, int64_t duration_ns);

void text_add_escaped_bytes(struct text *text, const char *bytes, size_t count, enum escaping how);
void text_add_escaped(struct text *text, const char *string, enum escaping how);

/* The characters that were added since `start_off`. */
size_t text_width(const struct text *text, size_t start_off);

/* Pads what was added since `start_off` to `width` characters: on the left if that is positive. */
void text_align(struct text *text, size_t start_off, int width);

/* The bytes with a NUL after them, valid until the next change. */
const char *text_string(struct text *text);
void text_fini(struct text *text);

#endif
