#include "liblttng-ust-ctl/metadata/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tsdl_add(struct buffer *text, const char *words)
{
	buffer_add(text, words, strlen(words));
}

void tsdl_printf(struct buffer *text, const char *format, ...)
{
	char line[1024]; /* holds two names of the greatest length */
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	if (length < 0 || (size_t)length >= sizeof(line))
		text->failed = true;
	else
		buffer_add(text, line, length);
}

void tsdl_indent(struct buffer *text, unsigned int depth)
{
	while (depth--)
		tsdl_add(text, "\t");
}

static bool needs_escape(unsigned char c)
{
	return c < ' ' || c == 0x7f || c == '"' || c == '\\';
}

void tsdl_quote(struct buffer *text, const char *bytes)
{
	tsdl_add(text, "\"");
	while (*bytes) {
		size_t plain = 0;

		while (!needs_escape(bytes[plain]))
			plain++;
		buffer_add(text, bytes, plain);
		bytes += plain;
		if (*bytes == '"' || *bytes == '\\')
			tsdl_printf(text, "\\%c", *bytes++);
		else if (*bytes)
			tsdl_printf(text, "\\%03o", *bytes++);
	}
	tsdl_add(text, "\"");
}

void tsdl_attribute(struct buffer *text, const char *key, const char *value)
{
	if (!value)
		return;
	tsdl_printf(text, "\t%s = ", key);
	tsdl_quote(text, value);
	tsdl_add(text, ";\n");
}

void tsdl_take(struct buffer *text, struct buffer *part)
{
	text->failed |= part->failed;
	buffer_add(text, part->data, part->size);
	buffer_fini(part);
}
