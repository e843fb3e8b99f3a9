#include "liblttng-ust-ctl/core/captures.h"

#include <string.h>

#include "common/wire/buffer.h"

/* The starts of two maps, up to the first value that varies. */
#define ENUM_START "\202\244type\244enum\245value"
#define BLOB_START "\204\244type\244blob\252media-type"

static bool skip(struct wire_cursor *cursor, size_t size)
{
	cursor->failed |= size > cursor->left;
	if (!cursor->failed) {
		cursor->next += size;
		cursor->left -= size;
	}
	return !cursor->failed;
}

/* Skips these bytes, if they come next. */
static bool take(struct wire_cursor *cursor, const char *bytes)
{
	const size_t size = strlen(bytes);

	return cursor->left >= size && !memcmp(cursor->next, bytes, size) && skip(cursor, size);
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

/* No more than a notification holds. */
static size_t get_size(struct wire_cursor *cursor, unsigned int tag)
{
	size_t size = tag < 0x80 ? tag : get_byte(cursor);

	cursor->failed |= tag >= 0x80 && tag != 0xcc && tag != 0xcd;
	return tag == 0xcd ? size << 8 | get_byte(cursor) : size;
}

static bool skip_blob(struct wire_cursor *cursor)
{
	size_t size;

	if (!get_length(cursor, 0xa0, 0x1f, 0xda, &size) || !skip(cursor, size) ||
	    !take(cursor, "\254total-length"))
		return false;
	size = get_size(cursor, get_byte(cursor));
	return take(cursor, "\246chunks\221\305") && get_size(cursor, 0xcd) == size &&
	       skip(cursor, size);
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
	take(cursor, ENUM_START);
	return skip_integer(cursor);
}

bool captures_are_valid(const unsigned char *bytes, size_t size, size_t count, bool takes_blobs)
{
	struct wire_cursor cursor = {.next = bytes, .left = size};
	size_t length;

	if (!count)
		return !size;
	if (!get_array_length(&cursor, &length) || length != count)
		return false;
	while (length && (takes_blobs && take(&cursor, BLOB_START) ? skip_blob(&cursor)
								   : skip_value(&cursor)))
		length--;
	return !length && wire_cursor_is_done(&cursor);
}
