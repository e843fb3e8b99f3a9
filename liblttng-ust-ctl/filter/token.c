#include "liblttng-ust-ctl/filter/token.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/compiler.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_:"

static bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

static struct token invalid(const char *at, const char *cause)
{
	return (struct token){TOKEN_INVALID, at, at, .cause = cause};
}

/* Stops at a comment that never ends. */
static const char *skip_blanks(const char *text)
{
	for (;;) {
		const char *end;

		text += strspn(text, " \t\n");
		if (!strncmp(text, "//", 2))
			text += strcspn(text, "\n");
		else if (!strncmp(text, "/*", 2) && (end = strstr(text + 2, "*/")))
			text = end + 2;
		else
			return text;
	}
}

static struct token read_string(const char *start, const char *quote)
{
	const char *at = quote + 1;

	for (; *at != *quote; at++) {
		if (!*at)
			return invalid(start, "this string has no closing quote");
		if (*at == '\\' && !is_among(*++at, "\\*"))
			return invalid(at - 1, "the only escapes in a string are \\* and \\\\");
	}
	return (struct token){TOKEN_STRING, start, at + 1, .contents = quote + 1};
}

/* The decimal point is a dot, whatever locale the caller is in. */
static double parse_double(const char *text, char **end)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	double real;

	if (!plain)
		return strtod(text, end);
	real = strtod_l(text, end, plain);
	freelocale(plain);
	return real;
}

static size_t integer_suffix_length(const char *text)
{
	const char *at = text + is_among(*text, "uU");
	const bool has_sign = at != text;

	if (is_among(*at, "lL"))
		at += 1 + (at[1] == at[0]);
	return (size_t)(at - text) + (!has_sign && is_among(*at, "uU"));
}

static struct token read_number(const char *start)
{
	const bool is_hex = start[0] == '0' && is_among(start[1], "xX");
	const char *after_digits = is_hex ? start + 2 + strspn(start + 2, DIGITS "abcdefABCDEF")
					  : start + strspn(start, DIGITS);
	struct token token = {.kind = TOKEN_INTEGER, .start = start};
	char *end;

	if (is_among(*after_digits, is_hex ? ".pP" : ".eE")) {
		token.kind = TOKEN_DOUBLE;
		token.real = parse_double(start, &end);
		token.end = end + is_among(*end, "fFlL");
	} else {
		errno = 0;
		token.integer = strtoull(start, &end, 0);
		if (errno == ERANGE)
			return invalid(start, "this number does not fit in 64 bits");
		token.end = end + integer_suffix_length(end);
	}
	if (is_among(*token.end, LETTERS DIGITS "."))
		return invalid(start, "this number is malformed");
	return token;
}

struct token token_read(const char *text)
{
	static const char pairs[][3] = {"==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "->"};
	const char *start = skip_blanks(text);
	const char *quote = start + (*start == 'L'), *name = start + (*start == '$');

	if (!*start)
		return (struct token){.kind = TOKEN_END, .start = start, .end = start};
	if (!strncmp(start, "/*", 2))
		return invalid(start, "this comment has no end");
	if (is_among(*quote, "\"'"))
		return read_string(start, quote);
	if (is_among(start[*start == '.'], DIGITS))
		return read_number(start);
	if (is_among(*name, LETTERS))
		return (struct token){.kind = TOKEN_NAME,
				      .start = start,
				      .end = name + strspn(name, LETTERS DIGITS)};
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		if (!strncmp(start, pairs[i], 2))
			return (struct token){
				.kind = TOKEN_SYMBOL, .start = start, .end = start + 2};
	}
	return (struct token){.kind = TOKEN_SYMBOL, .start = start, .end = start + 1};
}

bool token_is(const struct token *token, const char *spelling)
{
	size_t length = strlen(spelling);

	return (size_t)(token->end - token->start) == length &&
	       !memcmp(token->start, spelling, length);
}
