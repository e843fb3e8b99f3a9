#include "cli/base/words.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/message.h"
#include "common/base/distance.h"

const char *after_prefix(const char *text, const char *prefix)
{
	const size_t length = strlen(prefix);

	return strncasecmp(text, prefix, length) ? NULL : text + length;
}

void words_add(struct words *words, char *word)
{
	APPEND(words->items, words->count, must(word));
}

void words_add_split(struct words *words, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		const size_t length = strcspn(text, separators);

		words_add(words, strndup(text, length));
		text += length;
	}
}

/* Up to the next comma that is neither escaped nor between brackets, as in `f<a, b>`. */
static size_t pattern_length(const char *text)
{
	static const char pairs[] = "[]<>()";
	const char *c = text;

	for (; *c && *c != ','; c++) {
		const char *opening = strchr(pairs, *c);

		if (*c == '\\' && c[1])
			c++;
		else if (opening && (opening - pairs) % 2 == 0 && strchr(c, opening[1]))
			c = strchr(c, opening[1]);
	}
	return c - text;
}

bool words_add_patterns(struct words *words, const char *text)
{
	const size_t count_before = words->count;

	while (*(text += strspn(text, ", \t"))) {
		size_t length = pattern_length(text);

		while (strchr(" \t", text[length - 1]))
			length--;
		words_add(words, strndup(text, length));
		text += length;
	}
	if (words->count == count_before)
		cli_message("a pattern must not be empty");
	return words->count > count_before;
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++) {
		if (!strcmp(words->items[i], word))
			return true;
	}
	return false;
}

char *words_join(const struct words *words, const char *separator)
{
	char *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < words->count; i++)
		fprintf(out, "%s%s", i ? separator : "", words->items[i]);
	return must(fclose(out) ? NULL : text);
}

void words_fini(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free(words->items[i]);
	free(words->items);
	*words = (struct words){0};
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
	const size_t distance = edit_distance(suggestion->typed, name);
	const size_t tolerance = 2 + strlen(suggestion->typed) / 8;

	if (distance <= tolerance && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}

bool words_add_pids(pid_t **pids, size_t *count, const char *text)
{
	struct words words = {0};
	bool is_valid;

	words_add_split(&words, text, ", \t\r\n");
	is_valid = words.count;
	for (size_t i = 0; i < words.count && is_valid; i++) {
		char *end;
		const long pid = strtol(words.items[i], &end, 10);

		is_valid = !*end && pid > 0 && pid <= INT32_MAX;
		APPEND(*pids, *count, (pid_t)pid);
	}
	words_fini(&words);
	if (!is_valid)
		cli_message("-p: '%s' is not a list of process IDs; `pidof NAME` gives them", text);
	return is_valid;
}
