#include "cli/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/base/allocate.h"

#define TENS(tens) \
#tens "0" #tens "1" #tens "2" #tens "3" #tens "4" #tens "5" #tens "6" #tens "7" #tens \
	      "8" #tens "9"

static const uint64_t powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
					 1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
					 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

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

static inline unsigned int digit_count(uint64_t value)
{
	/* 1233 / 4096 is just over log10(2). */
	const unsigned int estimate = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;

	return estimate + ((value | 1) >= powers_of_ten[estimate]);
}

/* Writes the value's last `count` digits, two at a time. */
static inline void put_digits(char *start, uint64_t value, unsigned int count)
{
	static const char pairs[] =
		TENS(0) TENS(1) TENS(2) TENS(3) TENS(4) TENS(5) TENS(6) TENS(7) TENS(8) TENS(9);

	for (; count >= 2; count -= 2, value /= 100)
		memcpy(start + count - 2, &pairs[value % 100 * 2], 2);
	if (count)
		*start = (char)('0' + value % 10);
}

void text_add_padded(struct text *text, uint64_t value, unsigned int count)
{
	put_digits(text_room(text, count), value, count);
	text->length += count;
}

void text_add_unsigned(struct text *text, uint64_t value)
{
	text_add_padded(text, value, digit_count(value));
}

void text_add_hex(struct text *text, uint64_t value)
{
	const unsigned int count = (67 - __builtin_clzll(value | 1)) / 4;
	char *digits;

	text_add(text, "0x");
	digits = text_room(text, count);
	for (unsigned int i = count; i--; value >>= 4)
		digits[i] = "0123456789abcdef"[value & 15];
	text->length += count;
}

void text_add_fixed(struct text *text, int64_t value, unsigned int decimals)
{
	const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;

	if (value < 0)
		text_add(text, "-");
	if (!decimals) {
		text_add_unsigned(text, size);
		return;
	}
	text_add_unsigned(text, digit_count(size) > decimals ? size / powers_of_ten[decimals] : 0);
	text_add(text, ".");
	text_add_padded(text, size, decimals);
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
	static const char units[][4] = {" ns", " us", " ms", " s"};
	double value = (double)duration_ns, scaled;
	unsigned int decimals;
	size_t unit = 0;

	for (; fabs(value) >= 999.5 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1000;
	decimals = !unit || fabs(value) >= 99.95 ? 0 : 2 - (fabs(value) >= 9.995);
	scaled = value * (double)powers_of_ten[decimals];
	/* Next to a tie, only printf() knows which way the exact value lies. */
	if (scaled < 0 || fabs(scaled - (double)(int64_t)scaled - 0.5) < 1e-6)
		text_printf(text, "%.*f", decimals, value);
	else
		text_add_fixed(text, (int64_t)(scaled + 0.5), decimals);
	text_add(text, units[unit]);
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
