/* The names that authors write, from the symbols that compilers make of them. */
#ifndef BINARY_NAME_H
#define BINARY_NAME_H

#include <stdbool.h>
#include <stddef.h>

#include "common/base/compiler.h"

/*
 * A C++ or Rust symbol's qualified name without parameters, or a C name without what link-time
 * optimization added. It is to be freed. NULL for a symbol that needs no change.
 */
char *probe_demangle(const char *symbol);

/*
 * The length of a name without its ".isra.0" or the like. Such a clone receives calls of its
 * original, but takes other arguments. A ".part.0" is only a piece, and keeps its whole name.
 */
size_t probe_original_length(const char *name);

/*
 * A name as it is written where it is defined: of no instance, trait, clone or unnamed namespace.
 * It is to be freed, and NULL if memory ran out.
 */
char *probe_plain_name(const char *name);

/* A C++ symbol's parameters, as "(int, char const*) const", to be freed. Else NULL. */
char *probe_parameters(const char *symbol);

/* Equal but for blanks that separate no two words. */
bool probe_same_words(const char *left, const char *right);

/* Of a function's aliases, `open` comes before `open64`, and that before `__open`. */
int probe_compare_plainness(const char *left, const char *right);

/* Takes every `part` out of a text. */
void probe_erase(char *text, const char *part);

/* What follows the bracket that closes the one at `at`, or the end of the text. */
const char *probe_skip_brackets(const char *at);

#endif
