#include "binary/overload.h"

#include <stdlib.h>
#include <string.h>

#include "binary/name.h"
#include "binary/spec.h"
#include "common/base/array.h"

/* No spelling is more than three times as long as what it stands for. */
#define GROWTH 3

static const char *const spellings[][2] = {
	{"size_t", "unsignedlong"},
	{"ssize_t", "long"},
	{"int64_t", "long"},
	{"uint64_t", "unsignedlong"},
	{"int32_t", "int"},
	{"uint32_t", "unsignedint"},
	{"uint16_t", "unsignedshort"},
	{"uint8_t", "unsignedchar"},
	{"string", "basic_string<char>"},
	{"string_view", "basic_string_view<char>"},
	{"struct", ""},
	{"class", ""},
	{"enum", ""},
};

static bool is(const char *word, size_t length, const char *wanted)
{
	return strlen(wanted) == length && !strncmp(word, wanted, length);
}

static char *add_word(char *out, const char *word, size_t length)
{
	const char *next = word + length + strspn(word + length, " ");

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (is(word, length, spellings[i][0]))
			return stpcpy(out, spellings[i][1]);
	}
	if (is(word, length, "unsigned") && (!strspn(next, PROBE_WORD) || *next == 'c') &&
	    strncmp(next, "char", 4) != 0)
		return stpcpy(out, "unsignedint");
	return mempcpy(out, word, length);
}

/* The standard containers' last template arguments, which nobody writes. */
static void drop_defaults(char *text)
{
	static const char *const defaults[] = {",allocator<", ",char_traits<", ",default_delete<",
					       ",less<",      ",hash<",        ",equal_to<"};

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++) {
		for (char *found; (found = strstr(text, defaults[i]));) {
			const char *rest = probe_skip_brackets(strchr(found, '<'));

			memmove(found, rest, strlen(rest) + 1);
		}
	}
}

/*
 * The types alone, each with a comma after it, and without blanks or namespaces. A `const` becomes
 * a '!' before the '*' or '&' that it belongs to.
 */
static char *spell_alike(const char *list)
{
	const char *end = probe_skip_brackets(list) - 1;
	char *text = malloc(GROWTH * strlen(list) + 2), *out = text;
	bool is_const = false;
	int depth = 0;

	for (const char *at = list + 1; text && at < end;) {
		const size_t length = strspn(at, PROBE_WORD);

		if (length && !strncmp(at + length, "::", 2)) {
			at += 2;
		} else if (is(at, length, "const")) {
			is_const |= !depth;
		} else if (length) {
			out = add_word(out, at, length);
		} else if (*at != ' ') {
			depth += (*at == '<') - (*at == '>');
			if (is_const && !depth && strchr("*&", *at))
				*out++ = '!';
			is_const &= depth || *at == '>';
			*out++ = *at;
		}
		at += length ?: 1;
	}
	if (!text)
		return NULL;
	stpcpy(out, out == text ? "" : ",");
	if (!strcmp(text, "void,"))
		*text = '\0';
	probe_erase(text, "(anonymousnamespace)::");
	drop_defaults(text);
	return text;
}

enum probe_fit probe_overload_fit(const char *written, const char *parameters)
{
	char *ours, *theirs;
	enum probe_fit fit = PROBE_FIT_NONE;

	if (probe_same_words(written, parameters))
		return PROBE_FIT_EXACT;
	ours = spell_alike(written);
	theirs = spell_alike(parameters);
	if (ours && theirs && !strcmp(ours, theirs))
		fit = probe_same_words(probe_skip_brackets(written),
				       probe_skip_brackets(parameters))
			      ? PROBE_FIT_SAME
			      : PROBE_FIT_TYPES;
	else if (ours && theirs && !strncmp(ours, theirs, strlen(ours)))
		fit = PROBE_FIT_START;
	free(ours);
	free(theirs);
	return fit;
}
