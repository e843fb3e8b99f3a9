#include "common/wire/buffer.h"

#include <stdlib.h>
#include <string.h>

/* Stops a huge schema early. It leaves room for one request behind a full batch. */
#define MAX_BUFFER_BYTES (2 * (size_t)WIRE_MAX_REQUEST_BYTES)

void wire_put(struct buffer *buffer, const void *bytes, size_t size)
{
	buffer->failed |= size > MAX_BUFFER_BYTES - buffer->size;
	buffer_add(buffer, bytes, size);
}

void wire_put_u32(struct buffer *buffer, uint32_t value)
{
	wire_put(buffer, &value, sizeof(value));
}

void wire_put_text(struct buffer *buffer, const char *text)
{
	wire_put(buffer, text, strlen(text) + 1);
}

size_t wire_begin(struct buffer *buffer, struct wire_header header)
{
	const size_t header_off = buffer->size;

	wire_put(buffer, &header, sizeof(header));
	return header_off;
}

void wire_end(struct buffer *buffer, size_t header_off)
{
	const uint32_t size = buffer->size - header_off - sizeof(struct wire_header);

	if (!buffer->failed)
		memcpy(buffer->data + header_off + offsetof(struct wire_header, size), &size,
		       sizeof(size));
}

void wire_get(struct wire_cursor *cursor, void *bytes, size_t size)
{
	if (cursor->failed || size > cursor->left) {
		cursor->failed = true;
		memset(bytes, 0, size);
	} else if (size) {
		memcpy(bytes, cursor->next, size);
		cursor->next += size;
		cursor->left -= size;
	}
}

uint32_t wire_get_u32(struct wire_cursor *cursor)
{
	uint32_t value;

	wire_get(cursor, &value, sizeof(value));
	return value;
}

const char *wire_get_text(struct wire_cursor *cursor, size_t max_length)
{
	const char *text = (const char *)cursor->next;
	const size_t length = cursor->left ? strnlen(text, cursor->left) : 0;

	if (cursor->failed || length == cursor->left || length > max_length) {
		cursor->failed = true;
		return "";
	}
	cursor->next += length + 1;
	cursor->left -= length + 1;
	return text;
}

void wire_copy_name(char *to, const char *from, size_t size)
{
	const size_t length = strnlen(from, size - 1);

	memcpy(to, from, length);
	memset(to + length, 0, size - length);
}
