/* The parentheses of a probe specification: a signature, a list of arguments, or both. */
#ifndef BINARY_ARGUMENTS_H
#define BINARY_ARGUMENTS_H

#include "binary/parser.h"

/* Both return 0, or a negative errno with the parser's problem set. */
int arguments_parse(struct parser *parser) MUST_CHECK;
int arguments_parse_type(struct parser *parser, struct probe_type *type) MUST_CHECK;

void arguments_clear(struct probe_spec *spec);

#endif
