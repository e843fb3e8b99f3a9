/* Matching names against patterns, in each of the two syntaxes that we have. */
#ifndef COMMON_BASE_PATTERN_H
#define COMMON_BASE_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* As LTTng's rules and filters match: `*` is any run of bytes, and a backslash escapes. */
bool pattern_matches_stars(const char *pattern, const char *text, size_t length);

/* As our commands match: `*`, `?` and `[...]` are wildcards, and a name always matches itself. */
bool pattern_matches(const char *pattern, const char *name);

static inline bool pattern_has_wildcards(const char *pattern)
{
	return strpbrk(pattern, "*?[\\") != NULL;
}

/* As pattern_matches(), for -e and -x, where a pattern that matches a provider stands for all its
 * events. */
bool pattern_matches_event(const char *pattern, const char *name);

#endif
