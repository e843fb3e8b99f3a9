#include "common/base/buffer.h"

#include <stdlib.h>
#include <string.h>

void buffer_fini(struct buffer *buffer)
{
	unsigned char *data = buffer->data;

	*buffer = (struct buffer){0};
	free(data);
}

static bool grow(struct buffer *buffer, size_t needed)
{
	size_t capacity = buffer->capacity ? buffer->capacity : 256;
	unsigned char *data;

	while (capacity < needed)
		capacity *= 2;
	data = realloc(buffer->data, capacity);
	if (!data)
		return false;
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

unsigned char *buffer_extend(struct buffer *buffer, size_t size)
{
	const size_t start = buffer->size;

	if (buffer->failed ||
	    (start + size >= buffer->capacity && !grow(buffer, start + size + 1))) {
		buffer->failed = true;
		return NULL;
	}
	buffer->size += size;
	buffer->data[buffer->size] = '\0';
	return buffer->data + start;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	unsigned char *place = size ? buffer_extend(buffer, size) : NULL;

	if (place)
		memcpy(place, bytes, size);
}
