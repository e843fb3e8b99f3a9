#include "common/ctf/names.h"

#include <string.h>

#include "common/base/compiler.h"

bool ctf_is_word_character(char c)
{
	return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

bool ctf_is_free_word(const char *name)
{
	static const char keywords[][sizeof("floating_point")] = {
		"_Bool",   "_Complex",       "_Imaginary", "align",   "callsite", "char",
		"clock",   "const",          "double",     "enum",    "env",      "event",
		"float",   "floating_point", "int",        "integer", "long",     "short",
		"signed",  "stream",         "string",     "struct",  "trace",    "typealias",
		"typedef", "unsigned",       "variant",    "void"};

	if (!name[0] || (name[0] >= '0' && name[0] <= '9'))
		return false;
	for (const char *c = name; *c; c++) {
		if (!ctf_is_word_character(*c))
			return false;
	}
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (!strcmp(name, keywords[i]))
			return false;
	}
	return true;
}

bool ctf_is_uuid(const char *text)
{
	static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
	size_t i = 0;

	while (shape[i] && text[i] &&
	       strchr(shape[i] == '-' ? "-" : "0123456789abcdefABCDEF", text[i]))
		i++;
	return !shape[i] && !text[i];
}
