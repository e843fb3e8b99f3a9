/* A growing run of bytes. A failure sticks, to be checked once. */
#ifndef COMMON_BASE_BUFFER_H
#define COMMON_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is empty. */
struct buffer {
	unsigned char *data; /* NULL, or with a NUL after the last byte added */
	size_t size, capacity;
	bool failed;
};

void buffer_fini(struct buffer *buffer);

/* Appends `size` bytes for the caller to fill. NULL on failure. */
unsigned char *buffer_extend(struct buffer *buffer, size_t size);
void buffer_add(struct buffer *buffer, const void *bytes, size_t size);

#endif
