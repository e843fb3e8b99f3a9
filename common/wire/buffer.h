/* Building a message's bytes, and taking them apart. A failure sticks, to be checked once. */
#ifndef COMMON_WIRE_BUFFER_H
#define COMMON_WIRE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/buffer.h"
#include "common/wire/messages.h"

void wire_put(struct buffer *buffer, const void *bytes, size_t size);
void wire_put_u32(struct buffer *buffer, uint32_t value);
void wire_put_text(struct buffer *buffer, const char *text);

/* Appends a header. Once the body follows, pass the result to wire_end() to set its size. */
size_t wire_begin(struct buffer *buffer, struct wire_header header);
void wire_end(struct buffer *buffer, size_t header_off);

struct wire_cursor {
	const unsigned char *next;
	size_t left;
	bool failed;
};

static inline struct wire_cursor wire_cursor_over(const struct buffer *buffer)
{
	return (struct wire_cursor){.next = buffer->data, .left = buffer->size};
}

/* Whether everything was read, and no more. */
static inline bool wire_cursor_is_done(const struct wire_cursor *cursor)
{
	return !cursor->failed && !cursor->left;
}

/* Past the end these give zeros, or an empty text. A text stays in the buffer. */
void wire_get(struct wire_cursor *cursor, void *bytes, size_t size);
uint32_t wire_get_u32(struct wire_cursor *cursor);
const char *wire_get_text(struct wire_cursor *cursor, size_t max_length);

/* Copies at most `size` - 1 bytes of a name, which may lack its NUL, and zeroes the rest. */
void wire_copy_name(char *to, const char *from, size_t size);

#endif
