#include "cli/util.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/message.h"

void *must(void *allocated)
{
	if (!allocated) {
		cli_message("out of memory");
		_exit(RECORD_FAILED);
	}
	return allocated;
}

char *format(const char *pattern, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, pattern);
	length = vasprintf(&text, pattern, args);
	va_end(args);
	return must(length < 0 ? NULL : text);
}

const char *after_prefix(const char *text, const char *prefix)
{
	const size_t length = strlen(prefix);

	return strncasecmp(text, prefix, length) ? NULL : text + length;
}

void words_add(struct words *words, char *word)
{
	/* The array doubles each time that its count reaches a power of two. */
	if (!(words->count & (words->count - 1)))
		words->items =
			must(reallocarray(words->items, 2 * words->count + 1, sizeof(char *)));
	words->items[words->count++] = must(word);
}

void words_add_split(struct words *words, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		const size_t length = strcspn(text, separators);

		words_add(words, strndup(text, length));
		text += length;
	}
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
	const size_t distance = cli_edit_distance(suggestion->typed, name);
	const size_t tolerance = 2 + strlen(suggestion->typed) / 8;

	if (distance <= tolerance && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}

struct figure grouped(uint64_t number)
{
	struct figure figure = {{0}};
	char digits[24], *out = figure.text;
	const int count = snprintf(digits, sizeof(digits), "%" PRIu64, number);

	for (int i = 0; i < count; i++) {
		if (i && (count - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return figure;
}

struct figure byte_size(uint64_t bytes)
{
	static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
	struct figure figure;
	double size = bytes;
	size_t unit = 0;

	for (; size >= 1024 && unit + 1 < COUNT(units); unit++)
		size /= 1024;
	snprintf(figure.text, sizeof(figure.text), "%.*f %s", size != (uint64_t)size, size,
		 units[unit]);
	return figure;
}

const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

uint64_t monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
