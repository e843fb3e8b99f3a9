/* Splits the text of a filter into tokens. */
#ifndef LIBLTTNG_UST_CTL_FILTER_TOKEN_H
#define LIBLTTNG_UST_CTL_FILTER_TOKEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum token_kind {
	TOKEN_END,
	TOKEN_INVALID,
	TOKEN_NAME, /* perhaps after a `$` */
	TOKEN_INTEGER,
	TOKEN_DOUBLE,
	TOKEN_STRING,
	TOKEN_SYMBOL, /* an operator, a bracket, or any other character */
};

struct token {
	enum token_kind kind;
	const char *start;
	const char *end;
	union {
		uint64_t integer;
		double real;
		const char
			*contents; /* of a string: from here to the closing quote, with escapes */
		const char *cause; /* TOKEN_INVALID, whose `start` is at the fault */
	};
};

/* The first token at or after `text`. */
struct token token_read(const char *text);

bool token_is(const struct token *token, const char *spelling);

#endif
