#include "liblttng-ust-ctl/core/captures.h"

#include <string.h>

#include "common/wire/buffer.h"

/* A map of two entries, up to the integer that ends it. */
static const unsigned char enum_start[] = "\x82\xa4type\xa4"
					  "enum\xa5value";

static bool skip(struct wire_cursor *cursor, size_t size)
{
	cursor->failed |= size > cursor->left;
	if (!cursor->failed) {
		cursor->next += size;
		cursor->left -= size;
	}
	return !cursor->failed;
}

static unsigned int get_byte(struct wire_cursor *cursor)
{
	unsigned char byte;

	wire_get(cursor, &byte, 1);
	return byte;
}

/* Reads the length of a string or an array: in the tag's `mask` bits, or in two more bytes. */
static bool get_length(struct wire_cursor *cursor, unsigned int short_tag, unsigned int mask,
		       unsigned int long_tag, size_t *length)
{
	if (!cursor->left || ((*cursor->next & ~mask) != short_tag && *cursor->next != long_tag))
		return false;
	*length = get_byte(cursor);
	if (*length == long_tag) {
		*length = get_byte(cursor) << 8;
		*length |= get_byte(cursor);
	} else {
		*length &= mask;
	}
	return true;
}

static bool get_array_length(struct wire_cursor *cursor, size_t *length)
{
	return get_length(cursor, 0x90, 0x0f, 0xdc, length);
}

static bool skip_integer(struct wire_cursor *cursor)
{
	const unsigned int tag = get_byte(cursor);

	if (tag >= 0xcc && tag <= 0xd3)
		return skip(cursor, 1U << (tag - 0xcc) % 4);
	return !cursor->failed && (tag < 0x80 || tag >= 0xe0);
}

static bool skip_value(struct wire_cursor *cursor)
{
	size_t length;

	if (!cursor->left)
		return false;
	if (*cursor->next == 0xc0) /* nil */
		return skip(cursor, 1);
	if (*cursor->next == 0xcb) /* double */
		return skip(cursor, 1 + sizeof(double));
	if (get_length(cursor, 0xa0, 0x1f, 0xda, &length)) /* string */
		return skip(cursor, length);
	if (get_array_length(cursor, &length)) {
		while (length && skip_integer(cursor))
			length--;
		return !length;
	}
	length = sizeof(enum_start) - 1;
	if (cursor->left >= length && !memcmp(cursor->next, enum_start, length))
		skip(cursor, length);
	return skip_integer(cursor);
}

bool captures_are_valid(const unsigned char *bytes, size_t size, size_t count)
{
	struct wire_cursor cursor = {.next = bytes, .left = size};
	size_t length;

	if (!count)
		return !size;
	if (!get_array_length(&cursor, &length) || length != count)
		return false;
	while (length && skip_value(&cursor))
		length--;
	return !length && wire_cursor_is_done(&cursor);
}
