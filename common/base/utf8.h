/* Telling UTF-8 from other bytes. */
#ifndef COMMON_BASE_UTF8_H
#define COMMON_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The length of the UTF-8 character at `bytes`, or 0 if there is none. */
static inline size_t utf8_decode(const unsigned char *bytes, size_t available, uint32_t *code)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;

	*code = *bytes;
	if (*bytes < 0x80)
		return 1;
	if (*bytes < 0xc0 || *bytes > 0xf4 || length > available)
		return 0;
	*code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* The same, in a text that ends with a NUL. */
static inline size_t utf8_length_at(const char *text)
{
	uint32_t code;

	return utf8_decode((const unsigned char *)text, SIZE_MAX, &code);
}

#endif
