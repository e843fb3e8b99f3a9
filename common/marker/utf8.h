/* Wide characters are recorded and shown as UTF-8, whatever the locale. */
#ifndef COMMON_MARKER_UTF8_H
#define COMMON_MARKER_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define UTF8_MAX_LENGTH 4

/* Returns the bytes written. What is no character becomes U+FFFD. */
static inline size_t utf8_encode(uint32_t code, unsigned char *out)
{
	size_t length;

	if (code < 0x80) {
		*out = code;
		return 1;
	}
	if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		code = 0xfffd;
	length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
	for (size_t i = length - 1; i; i--, code >>= 6)
		out[i] = 0x80 | (code & 0x3f);
	out[0] = (unsigned char)(0xff00 >> length | code);
	return length;
}

#endif
