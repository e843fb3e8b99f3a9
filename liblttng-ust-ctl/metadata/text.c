#include "liblttng-ust-ctl/metadata/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/compiler.h"

static void add_bytes(struct tsdl *text, const char *bytes, size_t size)
{
	if (text->failed)
		return;
	if (!text->data || size >= text->capacity - text->size) {
		size_t capacity = 2 * (text->size + size) + 256;
		char *data = realloc(text->data, capacity);

		if (!data) {
			text->failed = true;
			return;
		}
		text->data = data;
		text->capacity = capacity;
	}
	memcpy(text->data + text->size, bytes, size);
	text->size += size;
	text->data[text->size] = '\0';
}

void tsdl_add(struct tsdl *text, const char *words)
{
	add_bytes(text, words, strlen(words));
}

void tsdl_printf(struct tsdl *text, const char *format, ...)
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
		add_bytes(text, line, length);
}

void tsdl_indent(struct tsdl *text, unsigned int depth)
{
	while (depth--)
		tsdl_add(text, "\t");
}

static bool needs_escape(unsigned char c)
{
	return c < ' ' || c == 0x7f || c == '"' || c == '\\';
}

void tsdl_quote(struct tsdl *text, const char *bytes)
{
	tsdl_add(text, "\"");
	while (*bytes) {
		size_t plain = 0;

		while (!needs_escape(bytes[plain]))
			plain++;
		add_bytes(text, bytes, plain);
		bytes += plain;
		if (*bytes == '"' || *bytes == '\\')
			tsdl_printf(text, "\\%c", *bytes++);
		else if (*bytes)
			tsdl_printf(text, "\\%03o", *bytes++);
	}
	tsdl_add(text, "\"");
}

void tsdl_attribute(struct tsdl *text, const char *key, const char *value)
{
	if (!value)
		return;
	tsdl_printf(text, "\t%s = ", key);
	tsdl_quote(text, value);
	tsdl_add(text, ";\n");
}

void tsdl_take(struct tsdl *text, struct tsdl *part)
{
	text->failed |= part->failed;
	if (part->data)
		add_bytes(text, part->data, part->size);
	free(part->data);
	*part = (struct tsdl){0};
}

bool tsdl_is_word_character(char c)
{
	return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

bool tsdl_is_free_word(const char *name)
{
	static const char *const keywords[] = {
		"_Bool",   "_Complex",       "_Imaginary", "align",   "callsite", "char",
		"clock",   "const",          "double",     "enum",    "env",      "event",
		"float",   "floating_point", "int",        "integer", "long",     "short",
		"signed",  "stream",         "string",     "struct",  "trace",    "typealias",
		"typedef", "unsigned",       "variant",    "void"};

	if (!name[0] || (name[0] >= '0' && name[0] <= '9'))
		return false;
	for (const char *c = name; *c; c++) {
		if (!tsdl_is_word_character(*c))
			return false;
	}
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (!strcmp(name, keywords[i]))
			return false;
	}
	return true;
}
