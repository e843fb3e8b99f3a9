#include "cli/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/base/allocate.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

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

/* The eight digits of a number below 10^8, in memory order. Each step splits all parts at once. */
static inline uint64_t eight_digits(uint32_t value)
{
	const uint64_t halves = value / 10000 | (uint64_t)(value % 10000) << 32;
	const uint64_t hundreds = halves * 10486 >> 20 & 0x7f0000007f;
	const uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
	const uint64_t tens = pairs * 103 >> 10 & 0xf000f000f000f;

	return (tens | (pairs - 10 * tens) << 8) + '0' * EACH_BYTE;
}

static inline uint64_t eight_hex_digits(uint32_t value)
{
	uint64_t bits = value;

	bits = (bits | bits << 16) & 0xffff0000ffff;
	bits = (bits | bits << 8) & 0xff00ff00ff00ff;
	bits = __builtin_bswap64((bits | bits << 4) & 0xf * EACH_BYTE);
	return bits + '0' * EACH_BYTE + ((bits + 6 * EACH_BYTE) >> 4 & EACH_BYTE) * ('a' - '9' - 1);
}

/* Adds the last 1 to 8 of them. */
static inline void add_digits(struct text *text, uint64_t digits, unsigned int count)
{
	digits >>= 8 * (8 - count) % 64;
	memcpy(text_room(text, sizeof(digits)), &digits, sizeof(digits));
	text->length += count;
}

void text_add_padded(struct text *text, uint64_t value, unsigned int count)
{
	if (count == 9)
		text_add_byte(text, (char)('0' + value / 100000000 % 10));
	else if (count > 8)
		text_add_padded(text, value / 100000000, count - 8);
	add_digits(text, eight_digits(value % 100000000), count < 8 ? count : 8);
}

void text_add_unsigned(struct text *text, uint64_t value)
{
	if (value < 10)
		text_add_byte(text, (char)('0' + value));
	else
		text_add_padded(text, value, digit_count(value));
}

void text_add_hex(struct text *text, uint64_t value)
{
	const unsigned int count = (67 - __builtin_clzll(value | 1)) / 4;

	text_add(text, "0x");
	if (count > 8)
		add_digits(text, eight_hex_digits(value >> 32), count - 8);
	add_digits(text, eight_hex_digits((uint32_t)value), count < 8 ? count : 8);
}

/* Dividing by a constant, or in 32 bits, is several times as fast. */
static inline uint64_t whole_part(uint64_t size, unsigned int decimals)
{
	if (decimals == 9)
		return size / 1000000000;
	if (digit_count(size) <= decimals)
		return 0;
	return size <= UINT32_MAX ? (uint32_t)size / (uint32_t)powers_of_ten[decimals]
				  : size / powers_of_ten[decimals];
}

void text_add_fixed(struct text *text, int64_t value, unsigned int decimals)
{
	const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;

	if (value < 0)
		text_add_byte(text, '-');
	text_add_unsigned(text, decimals ? whole_part(size, decimals) : size);
	if (decimals) {
		text_add_byte(text, '.');
		text_add_padded(text, size, decimals);
	}
}

void text_add_signed(struct text *text, int64_t value)
{
	if (value < 0)
		text_add_byte(text, '-');
	text_add_unsigned(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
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
