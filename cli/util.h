/* Small helpers that the subcommands share. */
#ifndef CLI_UTIL_H
#define CLI_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* As with env(1), so that the command's own statuses stay apart from ours. */
enum record_status {
	RECORD_FAILED = 125,
	RECORD_CANNOT_RUN = 126,
	RECORD_NOT_FOUND = 127,
};

/* Returns what an allocation returned, or ends the program if that is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

/* The result is for free(). */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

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

/* Numbers for people. Use them as `grouped(n).text`, within one expression. */
struct figure {
	char text[32];
};

struct figure grouped(uint64_t number);  /* 1,234,567 */
struct figure byte_size(uint64_t bytes); /* 1.2 MiB */
const char *plural(uint64_t count);

uint64_t monotonic_ms(void);

#endif
