/* The format's text never reaches snprintf(): each conversion is rebuilt from its parts. */
#include "liblttng-ust-ctl/marker/apply.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/marker/utf8.h"

struct sink {
	char *buffer;
	size_t size;
	size_t length; /* may exceed the size */
};

/* A conversion with its stars filled in. */
struct style {
	char letter;
	uint8_t flags;
	int width;
	int precision; /* negative for none */
};

static size_t room(const struct sink *sink)
{
	return sink->length < sink->size ? sink->size - sink->length : 0;
}

static void put(struct sink *sink, const char *bytes, size_t count)
{
	if (room(sink))
		memcpy(sink->buffer + sink->length, bytes, count < room(sink) ? count : room(sink));
	sink->length += count;
}

static void put_padded(struct sink *sink, const struct style *style, const char *bytes,
		       size_t count)
{
	if (style->flags & MARKER_FLAG_LEFT)
		put(sink, bytes, count);
	for (size_t i = count; i < (size_t)style->width; i++)
		put(sink, " ", 1);
	if (!(style->flags & MARKER_FLAG_LEFT))
		put(sink, bytes, count);
}

/* The variable arguments are the width, the precision, and a value that suits `length`. */
static void put_printed(struct sink *sink, const struct style *style, const char *length, ...)
{
	char specification[16] = "%", *end = specification + 1;
	va_list args;
	int count;

	/* The last two flags follow the traced program's locale, which is unknown here. */
	for (int bit = 0; bit < 5; bit++) {
		if (style->flags >> bit & 1)
			*end++ = MARKER_FLAG_CHARACTERS[bit];
	}
	*stpcpy(stpcpy(end, "*.*"), length) = style->letter;
	va_start(args, length);
	count = vsnprintf(room(sink) ? sink->buffer + sink->length : NULL, room(sink),
			  specification, args);
	va_end(args);
	if (count > 0)
		sink->length += count;
}

static void put_decimal(struct sink *sink, const struct style *style, uint64_t value)
{
	bool negative = style->letter != 'u' && (int64_t)value < 0;
	char digits[21], *end = digits + sizeof(digits), *start = end;

	if (negative)
		value = -value;
	do
		*--start = (char)('0' + value % 10);
	while (value /= 10);
	if (negative)
		*--start = '-';
	put_padded(sink, style, start, end - start);
}

static long double scale(long double value, int exponent)
{
	long double factor = exponent < 0 ? 0.5L : 2.0L;

	/* In steps that cannot overflow by themselves. */
	for (int left = exponent < 0 ? -exponent : exponent; left;) {
		int step = left >= 512 ? 512 : 1;

		value *= step == 1 ? factor : exponent < 0 ? 0x1p-512L : 0x1p512L;
		left -= step;
	}
	return value;
}

/*
 * Reads x87's 10 bytes or binary128's 16, little-endian, on any machine. Going by arithmetic also
 * keeps from printf the x87 patterns that are no number.
 */
static long double read_long_double(const unsigned char *bytes, size_t count)
{
	long double value = 0;
	int exponent, fraction_bits = count == 10 ? 63 : 112;
	double narrow;

	if (count == sizeof(narrow)) {
		memcpy(&narrow, bytes, sizeof(narrow));
		return narrow;
	}
	if (count != 10 && count != 16)
		return NAN;
	exponent = (bytes[count - 1] & 0x7f) << 8 | bytes[count - 2];
	if (count == 16 && exponent)
		value = 1;
	for (size_t i = count - 2; i--;)
		value = value * 256 + bytes[i];
	if (exponent == 0x7fff)
		value = value == scale(1, fraction_bits) ? INFINITY : NAN;
	else
		value = scale(value, (exponent ? exponent : 1) - 16383 - fraction_bits);
	return bytes[count - 1] & 0x80 ? -value : value;
}

static void put_integer(struct sink *sink, const struct style *style, uint8_t size, uint64_t value)
{
	unsigned char bytes[UTF8_MAX_LENGTH] = {(unsigned char)value};

	if (style->letter == 'c' || style->letter == 'C')
		put_padded(sink, style, (const char *)bytes,
			   size == 1 ? 1 : utf8_encode((uint32_t)value, bytes));
	else if (style->letter == 'p')
		put_printed(sink, style, "", style->width, style->precision,
			    (void *)(uintptr_t)value);
	else if (strchr("diu", style->letter) && style->precision < 0 &&
		 !(style->flags & ~MARKER_FLAG_LEFT))
		put_decimal(sink, style, value);
	else
		put_printed(sink, style, "ll", style->width, style->precision,
			    (unsigned long long)value);
}

static void put_bytes(struct sink *sink, const unsigned char *bytes, size_t count)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < count; i++) {
		const char text[] = {' ', digits[bytes[i] >> 4], digits[bytes[i] & 15]};

		put(sink, text + !i, sizeof(text) - !i);
	}
}

static void put_value(struct sink *sink, struct style *style, const struct marker_step *step,
		      const union lttng_ust_value *value)
{
	int saved_errno = errno;

	if (step->source == MARKER_STRING || step->source == MARKER_WIDE_STRING) {
		const char *text = value->string ? value->string : "(null)";

		put_padded(sink, style, text,
			   style->precision < 0 ? strlen(text) : strnlen(text, style->precision));
		return;
	}
	if (style->precision > MARKER_MAX_WIDTH)
		style->precision = MARKER_MAX_WIDTH;
	if (step->source == MARKER_DOUBLE) {
		put_printed(sink, style, "", style->width, style->precision, value->d);
	} else if (step->source == MARKER_LONG_DOUBLE) {
		put_printed(sink, style, "L", style->width, style->precision,
			    read_long_double(value->elements.data, value->elements.count));
	} else if (step->source == MARKER_BYTES) {
		put_bytes(sink, value->elements.data, value->elements.count);
	} else if (step->source == MARKER_ERRNO) {
		errno = (int)value->s;
		put_printed(sink, style, "", style->width, style->precision);
	} else {
		put_integer(sink, style, step->size, value->u);
	}
	errno = saved_errno;
}

/* Returns the values that are left. */
static const union lttng_ust_value *put_conversion(struct sink *sink,
						   const struct marker_conversion *conversion,
						   const union lttng_ust_value *values)
{
	struct style style = {conversion->letter, conversion->flags, 0, conversion->precision};
	int64_t width = conversion->width == MARKER_ABSENT ? 0 : conversion->width;

	if (conversion->width == MARKER_STAR)
		width = (int)values++->s;
	if (conversion->precision == MARKER_STAR)
		style.precision = (int)values++->s;
	if (width < 0) {
		style.flags |= MARKER_FLAG_LEFT;
		width = -width;
	}
	style.width = width < MARKER_MAX_WIDTH ? (int)width : MARKER_MAX_WIDTH;
	put_value(sink, &style, &conversion->value, values);
	return values + 1;
}

size_t marker_apply(const struct marker_format *format, const union lttng_ust_value *values,
		    char *buffer, size_t size)
{
	struct sink sink = {buffer, size, 0};
	size_t text_off = 0;

	for (uint32_t i = 0; i < format->conversion_count; i++) {
		const struct marker_conversion *conversion = &format->conversions[i];

		put(&sink, format->text + text_off, conversion->start_off - text_off);
		text_off = conversion->end_off;
		if (conversion->letter == '%')
			put(&sink, "%", 1);
		else
			values = put_conversion(&sink, conversion, values);
	}
	put(&sink, format->text + text_off, strlen(format->text + text_off));
	if (size)
		buffer[sink.length < size ? sink.length : size - 1] = '\0';
	return sink.length;
}
