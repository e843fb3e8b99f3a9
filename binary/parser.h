/* Reading the tokens of a probe specification. */
#ifndef BINARY_PARSER_H
#define BINARY_PARSER_H

#include <string.h>

#include "binary/spec.h"

#define BLANKS " \t"

struct parser {
	struct probe_spec *spec;
	const char *at;
	struct probe_problem *problem;
};

static inline int reject(const struct parser *parser, const char *why)
{
	return probe_fail(parser->problem, -EINVAL, "probe '%.200s', column %td: %s",
			  parser->spec->text, parser->at - parser->spec->text + 1, why);
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline void skip_blanks(struct parser *parser)
{
	parser->at += strspn(parser->at, BLANKS);
}

static inline bool take(struct parser *parser, const char *token)
{
	skip_blanks(parser);
	if (!starts_with(parser->at, token))
		return false;
	parser->at += strlen(token);
	return true;
}

static inline bool take_word(struct parser *parser, const char *word)
{
	skip_blanks(parser);
	return strspn(parser->at, PROBE_WORD) == strlen(word) && take(parser, word);
}

#endif
