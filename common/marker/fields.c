/* The names and types of the fields that a format records. */
#include "common/marker/format.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORD_LENGTH 200
#define NAME_SIZE (LTTNG_UST_MAX_NAME_LENGTH + 1)

/* Not isalnum(), which follows the program's locale. */
static bool is_word_character(char c)
{
	return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

size_t marker_word_length(const char *text)
{
	size_t length = 0;

	while (is_word_character(text[length]))
		length++;
	return *text >= '0' && *text <= '9' ? 0 : length;
}

static const char *skip_back(const char *start, const char *end, const char *characters)
{
	while (end > start && strchr(characters, end[-1]))
		end--;
	return end;
}

/* Finds the word in `fd `, `fd=`, `fd: `, `path="` and `address 0x`. Returns its length. */
static int find_word(const char *start, const char *end, const char **word)
{
	if (end - start >= 2 && end[-2] == '0' && end[-1] == 'x' &&
	    (end - start == 2 || !is_word_character(end[-3])))
		end -= 2;
	end = skip_back(start, end, "\"'");
	end = skip_back(start, end, " \t=:");
	for (*word = end; *word > start && is_word_character((*word)[-1]);)
		--*word;
	if (end - *word > MAX_WORD_LENGTH || (**word >= '0' && **word <= '9'))
		return 0;
	return (int)(end - *word);
}

static bool is_taken(const struct marker_format *format, const char *name)
{
	for (uint32_t i = 0; i < format->field_count; i++) {
		if (format->fields[i].name && !strcmp(format->fields[i].name, name))
			return true;
	}
	return false;
}

static char *unique_name(const struct marker_format *format, const char *stem, const char *suffix)
{
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "%.220s%s", stem, suffix);
	for (unsigned int repeat = 2; is_taken(format, name); repeat++)
		snprintf(name, sizeof(name), "%.220s%s_%u", stem, suffix, repeat);
	return strdup(name);
}

static char *value_name(const struct marker_format *format,
			const struct marker_conversion *conversion)
{
	size_t start_off = conversion == format->conversions ? 0 : conversion[-1].end_off;
	char stem[NAME_SIZE];
	const char *word;
	int length =
		find_word(format->text + start_off, format->text + conversion->start_off, &word);

	if (length)
		snprintf(stem, sizeof(stem), "%.*s", length, word);
	else if (conversion->value.source == MARKER_ERRNO)
		snprintf(stem, sizeof(stem), "errno");
	else
		snprintf(stem, sizeof(stem), "arg%d", conversion->value.arg_idx + 1);
	return unique_name(format, stem, "");
}

static struct lttng_ust_schema_field value_type(const struct marker_conversion *conversion)
{
	switch (conversion->value.source) {
	case MARKER_DOUBLE:
		return (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_FLOAT, .size = 8};
	case MARKER_LONG_DOUBLE:
		return (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_ARRAY,
						       .size = 1,
						       .flags = LTTNG_UST_FLAG_HEX,
						       .count = MARKER_LONG_DOUBLE_SIZE};
	case MARKER_BYTES:
		return (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_SEQUENCE,
						       .size = 1,
						       .length_size = sizeof(uint32_t),
						       .flags = LTTNG_UST_FLAG_HEX};
	case MARKER_STRING:
	case MARKER_WIDE_STRING:
		return (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_STRING};
	default:
		return (struct lttng_ust_schema_field){
			.kind = LTTNG_UST_KIND_INTEGER,
			.size = conversion->value.size,
			.flags = strchr("dim", conversion->letter)   ? LTTNG_UST_FLAG_SIGNED
				 : strchr("xXp", conversion->letter) ? LTTNG_UST_FLAG_HEX
								     : 0};
	}
}

static void add_star(struct marker_format *format, uint32_t idx, uint16_t arg_idx, char *name)
{
	format->steps[idx] =
		(struct marker_step){.source = MARKER_INT, .size = sizeof(int), .arg_idx = arg_idx};
	format->fields[idx] = (struct lttng_ust_schema_field){.name = name,
							      .kind = LTTNG_UST_KIND_INTEGER,
							      .size = sizeof(int),
							      .flags = LTTNG_UST_FLAG_SIGNED};
}

int marker_format_lay_out(struct marker_format *format)
{
	uint32_t idx = 0;

	format->fields = calloc(format->field_count + 1, sizeof(*format->fields));
	format->steps = calloc(format->field_count + 1, sizeof(*format->steps));
	if (!format->fields || !format->steps)
		return -ENOMEM;
	for (uint32_t i = 0; i < format->conversion_count; i++) {
		const struct marker_conversion *conversion = &format->conversions[i];
		uint32_t value_idx = idx + (conversion->width == MARKER_STAR) +
				     (conversion->precision == MARKER_STAR);
		char *name;

		if (conversion->letter == '%')
			continue;
		name = value_name(format, conversion);
		if (!name)
			return -ENOMEM;
		format->steps[value_idx] = conversion->value;
		format->fields[value_idx] = value_type(conversion);
		format->fields[value_idx].name = name;
		if (conversion->width == MARKER_STAR)
			add_star(format, idx++, conversion->width_arg_idx,
				 unique_name(format, name, "_width"));
		if (conversion->precision == MARKER_STAR)
			add_star(format, idx++, conversion->precision_arg_idx,
				 unique_name(format, name, "_precision"));
		idx++;
	}
	for (uint32_t i = 0; i < format->field_count; i++) {
		if (!format->fields[i].name)
			return -ENOMEM;
	}
	return 0;
}
