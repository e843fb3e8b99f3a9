/* Lists of words, and finding the one that was meant. */
#ifndef CLI_BASE_WORDS_H
#define CLI_BASE_WORDS_H

#include <stdbool.h>
#include <sys/types.h>

#include "cli/base/allocate.h"

/* What follows the prefix, whatever its case; or NULL if the text starts otherwise. */
const char *after_prefix(const char *text, const char *prefix);

/* A list of strings. Starts as zeros. */
struct words {
	char **items;
	size_t count;
};

/* Takes an allocated string. */
void words_add(struct words *words, char *word);
void words_add_split(struct words *words, const char *text, const char *separators);
/* Adds the patterns of one -e or -x. On failure it says why. */
bool words_add_patterns(struct words *words, const char *text);
/* Adds the process IDs of one -p, as ps, pgrep and pidof print them. On failure it says why. */
bool words_add_pids(pid_t **pids, size_t *count, const char *text);

bool words_have(const struct words *words, const char *word);
char *words_join(const struct words *words, const char *separator);
void words_fini(struct words *words);

/* The closest of the offered names to what was typed, if any is close. */
struct suggestion {
	const char *typed;
	const char *best;
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

#endif
