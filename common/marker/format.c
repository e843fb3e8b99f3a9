/* The syntax of printf formats. */
#include "common/marker/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum numbering {
	NUMBERING_UNDECIDED,
	NUMBERING_IN_TURN,
	NUMBERING_EXPLICIT,
};

struct parser {
	struct marker_format *format;
	const char *at;
	const char *reason;
	enum numbering numbering;
	uint16_t next_arg_idx;
	uint64_t args_seen;
};

enum length_class {
	LENGTH_NONE,
	LENGTH_LONG,
	LENGTH_LONG_LONG,
	LENGTH_INTEGER_ONLY,
};

static const struct length {
	char text[5];
	uint8_t size;
	uint8_t class;
} lengths[] = {
	{"hh", 1, LENGTH_INTEGER_ONLY},
	{"h", 2, LENGTH_INTEGER_ONLY},
	{"ll", 8, LENGTH_LONG_LONG},
	{"l", sizeof(long), LENGTH_LONG},
	{"L", 8, LENGTH_LONG_LONG},
	{"q", 8, LENGTH_LONG_LONG},
	{"j", sizeof(intmax_t), LENGTH_INTEGER_ONLY},
	{"z", sizeof(size_t), LENGTH_INTEGER_ONLY},
	{"Z", sizeof(size_t), LENGTH_INTEGER_ONLY},
	{"t", sizeof(ptrdiff_t), LENGTH_INTEGER_ONLY},
	{"w8", 1, LENGTH_INTEGER_ONLY},
	{"w16", 2, LENGTH_INTEGER_ONLY},
	{"w32", 4, LENGTH_INTEGER_ONLY},
	{"w64", 8, LENGTH_INTEGER_ONLY},
	{"wf8", sizeof(int_fast8_t), LENGTH_INTEGER_ONLY},
	{"wf16", sizeof(int_fast16_t), LENGTH_INTEGER_ONLY},
	{"wf32", sizeof(int_fast32_t), LENGTH_INTEGER_ONLY},
	{"wf64", sizeof(int_fast64_t), LENGTH_INTEGER_ONLY},
	{"", sizeof(int), LENGTH_NONE},
};

static void fail(struct parser *parser, const char *reason)
{
	if (!parser->reason)
		parser->reason = reason;
}

static int32_t read_number(struct parser *parser)
{
	int64_t number = 0;

	if (*parser->at < '0' || *parser->at > '9')
		return MARKER_ABSENT;
	for (; *parser->at >= '0' && *parser->at <= '9'; parser->at++) {
		number = number * 10 + (*parser->at - '0');
		if (number > INT32_MAX) {
			fail(parser, "a width or a precision does not fit an int");
			number = 0;
		}
	}
	return (int32_t)number;
}

/* The N of "N$", if that comes next. */
static int32_t read_position(struct parser *parser)
{
	const char *start = parser->at;
	int32_t number = read_number(parser);

	if (number != MARKER_ABSENT && *parser->at == '$') {
		parser->at++;
		return number;
	}
	parser->at = start;
	return MARKER_ABSENT;
}

static uint16_t take_arg(struct parser *parser, int32_t position, enum marker_source source)
{
	enum numbering numbering =
		position == MARKER_ABSENT ? NUMBERING_IN_TURN : NUMBERING_EXPLICIT;
	struct marker_format *format = parser->format;
	uint32_t idx = (uint32_t)position - 1;

	if (parser->numbering != NUMBERING_UNDECIDED && parser->numbering != numbering)
		fail(parser, "it mixes numbered and unnumbered arguments");
	parser->numbering = numbering;
	if (numbering == NUMBERING_IN_TURN)
		return parser->next_arg_idx++;
	if (idx >= MARKER_MAX_NUMBERED_ARGS) {
		fail(parser, "an argument's number is not from 1 to 64");
		return 0;
	}
	if ((parser->args_seen >> idx & 1) && format->numbered[idx] != source)
		fail(parser, "it gives one argument two types");
	parser->args_seen |= UINT64_C(1) << idx;
	format->numbered[idx] = source;
	if (format->numbered_count <= idx)
		format->numbered_count = idx + 1;
	return idx;
}

static int32_t read_amount(struct parser *parser, uint16_t *arg_idx)
{
	if (*parser->at != '*')
		return read_number(parser);
	parser->at++;
	*arg_idx = take_arg(parser, read_position(parser), MARKER_INT);
	parser->format->field_count++;
	return MARKER_STAR;
}

static uint8_t read_flags(struct parser *parser)
{
	static const char characters[] = MARKER_FLAG_CHARACTERS;
	const char *found;
	uint8_t flags = 0;

	for (; *parser->at && (found = strchr(characters, *parser->at)); parser->at++)
		flags |= 1 << (found - characters);
	return flags;
}

static const struct length *read_length(struct parser *parser)
{
	const struct length *length = lengths;

	while (strncmp(parser->at, length->text, strlen(length->text)) != 0)
		length++;
	parser->at += strlen(length->text);
	return length;
}

static struct marker_step integer_step(uint8_t size)
{
	return (struct marker_step){.source = size == 8 ? MARKER_INT64 : MARKER_INT, .size = size};
}

static struct marker_step choose_step(struct parser *parser, char letter,
				      const struct length *length)
{
	bool plain = length->class == LENGTH_NONE;
	bool is_long = length->class == LENGTH_LONG;

	if (!letter) {
		fail(parser, "it ends inside a conversion");
	} else if (strchr("diouxXbB", letter)) {
		return integer_step(length->size);
	} else if (strchr("aAeEfFgG", letter) && length->class != LENGTH_INTEGER_ONLY) {
		return (struct marker_step){.source = plain || is_long ? MARKER_DOUBLE
								       : MARKER_LONG_DOUBLE};
	} else if ((letter == 'c' && (plain || is_long)) || (letter == 'C' && plain)) {
		return integer_step(letter == 'c' && plain ? 1 : 4);
	} else if ((letter == 's' && (plain || is_long)) || (letter == 'S' && plain)) {
		return (struct marker_step){.source = letter == 's' && plain ? MARKER_STRING
									     : MARKER_WIDE_STRING};
	} else if (letter == 'p' && plain) {
		return integer_step(sizeof(void *));
	} else if (letter == 'm' && plain) {
		return (struct marker_step){.source = MARKER_ERRNO, .size = sizeof(int)};
	} else if (letter == 'n') {
		fail(parser, "%n writes to memory, and has no value to record");
	} else {
		fail(parser, "it has a conversion that printf does not define");
	}
	return integer_step(sizeof(int));
}

/* As in Linux's printk, %*ph and %16ph stand for so many bytes. To printf they are %p and an h. */
static void read_bytes_suffix(struct parser *parser, struct marker_conversion *conversion)
{
	if (conversion->letter != 'p' || conversion->flags || conversion->width == MARKER_ABSENT ||
	    conversion->precision != MARKER_ABSENT || *parser->at != 'h' ||
	    marker_word_length(parser->at) != 1)
		return;
	parser->at++;
	conversion->value.source = MARKER_BYTES;
	conversion->value.limit = conversion->width;
	conversion->value.length_arg_idx = conversion->width_arg_idx;
	/* The length is part of the value's field. */
	parser->format->field_count -= conversion->width == MARKER_STAR;
	conversion->width = MARKER_ABSENT;
}

static void read_conversion(struct parser *parser, struct marker_conversion *conversion)
{
	const struct length *length;
	int32_t position = read_position(parser);

	conversion->flags = read_flags(parser);
	conversion->width = read_amount(parser, &conversion->width_arg_idx);
	conversion->precision = MARKER_ABSENT;
	if (*parser->at == '.') {
		parser->at++;
		conversion->precision = read_amount(parser, &conversion->precision_arg_idx);
		if (conversion->precision == MARKER_ABSENT)
			conversion->precision = 0;
	}
	length = read_length(parser);
	conversion->letter = *parser->at;
	conversion->value = choose_step(parser, conversion->letter, length);
	conversion->value.limit = conversion->precision;
	if (conversion->value.source != MARKER_ERRNO)
		conversion->value.arg_idx = take_arg(parser, position, conversion->value.source);
	if (conversion->letter)
		parser->at++;
	parser->format->field_count++;
	read_bytes_suffix(parser, conversion);
}

static const char *read_conversions(struct marker_format *format)
{
	struct parser parser = {.format = format, .at = format->text};

	while (!parser.reason && (parser.at = strchr(parser.at, '%'))) {
		struct marker_conversion *conversion =
			&format->conversions[format->conversion_count++];

		conversion->start_off = parser.at++ - format->text;
		if (*parser.at == '%')
			conversion->letter = *parser.at++;
		else
			read_conversion(&parser, conversion);
		conversion->end_off = parser.at - format->text;
		if (format->field_count > MARKER_MAX_FIELDS)
			fail(&parser, "it has more than 256 fields");
	}
	if (parser.args_seen & (parser.args_seen + 1))
		fail(&parser, "it skips a numbered argument, whose type is then unknown");
	return parser.reason;
}

int marker_format_init(struct marker_format *format, const char *text, const char **reason)
{
	size_t percents = 0;
	int result = -ENOMEM;

	*format = (struct marker_format){0};
	if (strnlen(text, MARKER_MAX_FORMAT_LENGTH + 1) > MARKER_MAX_FORMAT_LENGTH) {
		*reason = "it is longer than 4096 bytes";
		return -EINVAL;
	}
	for (const char *c = text; *c; c++)
		percents += *c == '%';
	*reason = "out of memory";
	format->text = strdup(text);
	format->conversions = calloc(percents + 1, sizeof(*format->conversions));
	if (format->text && format->conversions) {
		const char *fault = read_conversions(format);

		if (fault)
			*reason = fault;
		result = fault ? -EINVAL : marker_format_lay_out(format);
	}
	if (result)
		marker_format_fini(format);
	return result;
}

void marker_format_fini(struct marker_format *format)
{
	for (uint32_t i = 0; format->fields && i < format->field_count; i++)
		free((char *)format->fields[i].name);
	free(format->fields);
	free(format->steps);
	free(format->conversions);
	free(format->text);
	*format = (struct marker_format){0};
}
