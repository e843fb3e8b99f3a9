#include "common/base/pattern.h"

#include <fnmatch.h>
#include <locale.h>
#include <string.h>

#include <lttng/ust-schema.h>

bool pattern_matches_stars(const char *pattern, const char *text, size_t length)
{
	const char *after_star = NULL;
	size_t off = 0, resume_off = 0;

	while (off < length) {
		const char *wanted = pattern + (pattern[0] == '\\' && pattern[1]);

		if (*pattern == '*') {
			after_star = ++pattern;
			resume_off = off;
		} else if (*wanted && *wanted == text[off]) {
			pattern = wanted + 1;
			off++;
		} else if (after_star) {
			pattern = after_star;
			off = ++resume_off;
		} else {
			return false;
		}
	}
	while (*pattern == '*')
		pattern++;
	return !*pattern;
}

bool pattern_matches(const char *pattern, const char *name)
{
	locale_t plain, own;
	bool matches;

	if (!strcmp(pattern, name))
		return true;
	if (!strpbrk(pattern, "?["))
		return pattern_matches_stars(pattern, name, strlen(name));
	/* A traced program's locale must not change what is recorded. */
	plain = newlocale(LC_ALL_MASK, "C", NULL);
	own = uselocale(plain);
	matches = !fnmatch(pattern, name, 0);
	uselocale(own);
	freelocale(plain);
	return matches;
}

bool pattern_matches_event(const char *pattern, const char *name)
{
	const size_t length = strlen(pattern), provider_length = strcspn(name, ":");
	char provider[LTTNG_UST_MAX_NAME_LENGTH + 1];

	if (pattern_matches(pattern, name) ||
	    (!strncmp(pattern, name, length) && name[length] == ':'))
		return true;
	/* A star already reaches past the provider: `*_end` does not mean `front_end:*`. */
	if (strpbrk(pattern, ":*") || provider_length >= sizeof(provider))
		return false;
	*(char *)mempcpy(provider, name, provider_length) = '\0';
	return pattern_matches(pattern, provider);
}
