#include "cli/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/base/allocate.h"

void text_grow(struct text *text, size_t count)
{
	text->capacity = 2 * (text->length + count) + 32;
	text->bytes = must(realloc(text->bytes, text->capacity));
}

void text_printf(struct text *text, const char *pattern, ...)
{
	for (size_t room = 64;;) {
		va_list args;
		int length;

		va_start(args, pattern);
		length = vsnprintf(text_room(text, room), room, pattern, args);
		va_end(args);
		if (length < 0)
			return;
		if ((size_t)length < room) {
			text->length += length;
			return;
		}
		room = (size_t)length + 1;
	}
}

void text_add_spaces(struct text *text, size_t count)
{
	memset(text_room(text, count), ' ', count);
	text->length += count;
}

static inline void add_digits(struct text *text, uint64_t value, unsigned int base,
			      unsigned int least)
{
	char digits[24], *end = digits + sizeof(digits), *start = end;

	do
		*--start = "0123456789abcdef"[value % base];
	while ((value /= base) || (size_t)(end - start) < least);
	text_add_bytes(text, start, end - start);
}

void text_add_unsigned(struct text *text, uint64_t value)
{
	add_digits(text, value, 10, 1);
}

void text_add_hex(struct text *text, uint64_t value)
{
	text_add(text, "0x");
	add_digits(text, value, 16, 1);
}

void text_add_fixed(struct text *text, int64_t value, unsigned int decimals)
{
	char *point;

	if (value < 0)
		text_add(text, "-");
	add_digits(text, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, decimals + 1);
	if (!decimals)
		return;
	point = text_room(text, 1) - decimals;
	memmove(point + 1, point, decimals);
	*point = '.';
	text->length++;
}

void text_add_signed(struct text *text, int64_t value)
{
	text_add_fixed(text, value, 0);
}

/* Both operands of the division are exact, so it rounds as strtod() would. */
static bool add_short_real(struct text *text, double value, bool is_float)
{
	double scale = 1;

	for (unsigned int decimals = 0; decimals <= 20 && fabs(value) * scale < 1e15; decimals++) {
		int64_t digits = (int64_t)(value * scale + (value < 0 ? -0.5 : 0.5));
		double back = (double)digits / scale;

		if (is_float ? (float)back == (float)value : back == value) {
			text_add_fixed(text, digits, decimals);
			return true;
		}
		scale *= 10;
	}
	return false;
}

void text_add_real(struct text *text, double value, bool is_float)
{
	size_t start_off = text->length;
	bool ordinary = fabs(value) >= 1e-5 && fabs(value) < 1e15;

	if (ordinary && add_short_real(text, value, is_float))
		return;
	if (!ordinary) {
		double back;

		text_printf(text, "%.*g", is_float ? 6 : 15, value);
		back = strtod(text_string(text) + start_off, NULL);
		if (is_float ? (float)back == (float)value : back == value)
			return;
		text->length = start_off;
	}
	text_printf(text, "%.*g", is_float ? 9 : 17, value);
}

void text_add_duration(struct text *text, int64_t duration_ns)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};
	double value = (double)duration_ns;
	size_t unit = 0;

	for (; fabs(value) >= 999.5 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1000;
	text_printf(text, "%.*f %s", !unit || fabs(value) >= 99.95 ? 0 : 2 - (fabs(value) >= 9.995),
		    value, units[unit]);
}

size_t text_width(const struct text *text, size_t start_off)
{
	size_t width = 0;

	for (size_t i = start_off; i < text->length; i++)
		width += (text->bytes[i] & 0xc0) != 0x80;
	return width;
}

void text_align(struct text *text, size_t start_off, int width)
{
	const size_t length = text->length - start_off, used = text_width(text, start_off);
	const size_t padding = (size_t)abs(width) > used ? abs(width) - used : 0;

	text_add_spaces(text, padding);
	if (width > 0) {
		memmove(text->bytes + start_off + padding, text->bytes + start_off, length);
		memset(text->bytes + start_off, ' ', padding);
	}
}

const char *text_string(struct text *text)
{
	*text_room(text, 1) = '\0';
	return text->bytes;
}

void text_fini(struct text *text)
{
	free(text->bytes);
	*text = (struct text){0};
}
