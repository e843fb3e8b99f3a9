#include "cli/record/problems.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/figure.h"
#include "cli/base/map.h"
#include "cli/base/message.h"
#include "cli/base/words.h"

/* A build may start thousands of programs that fail alike. */
#define MAX_KEPT 100000
#define MAX_NAMED 20
#define MAX_PRINTED 50

struct cause {
	struct words named; /* as "12 (make)" */
	size_t count;
};

struct problems {
	pthread_mutex_t lock;
	struct map texts;  /* only the keys matter */
	struct map advice; /* the same */
	struct map pids;   /* the same */
	struct map causes; /* by text */
};

struct problems *problems_create(void)
{
	struct problems *problems = must(malloc(sizeof(*problems)));

	*problems = (struct problems){.lock = PTHREAD_MUTEX_INITIALIZER,
				      .causes.record_size = sizeof(struct cause)};
	return problems;
}

static bool add_if_new(struct map *set, const void *key, size_t size)
{
	if (set->count == MAX_KEPT || map_find(set, key, size))
		return false;
	map_add(set, key, size);
	return true;
}

void problems_add(struct problems *problems, const char *text)
{
	pthread_mutex_lock(&problems->lock);
	add_if_new(&problems->texts, text, strlen(text));
	pthread_mutex_unlock(&problems->lock);
}

void problems_advise(struct problems *problems, const char *text)
{
	pthread_mutex_lock(&problems->lock);
	add_if_new(&problems->advice, text, strlen(text));
	pthread_mutex_unlock(&problems->lock);
}

void problems_withdraw(struct problems *problems, const char *text)
{
	void *known;

	pthread_mutex_lock(&problems->lock);
	known = map_find(&problems->texts, text, strlen(text));
	if (known)
		map_remove(&problems->texts, known);
	pthread_mutex_unlock(&problems->lock);
}

void problems_add_process(struct problems *problems, pid_t pid, const char *name, const char *cause,
			  ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, cause);
	length = vasprintf(&text, cause, arguments);
	va_end(arguments);
	must(length < 0 ? NULL : text);
	pthread_mutex_lock(&problems->lock);
	if (add_if_new(&problems->pids, &pid, sizeof(pid))) {
		struct cause *shared = map_find(&problems->causes, text, length)
					       ?: map_add(&problems->causes, text, length);

		if (shared->count++ < MAX_NAMED)
			words_add(&shared->named, format("%d (%s)", pid, name));
	}
	pthread_mutex_unlock(&problems->lock);
	free(text);
}

bool problems_have_processes(const struct problems *problems)
{
	return problems->causes.count;
}

bool problems_exist(const struct problems *problems)
{
	return problems->texts.count || problems_have_processes(problems);
}

static void report_cause(const struct cause *cause, const char *text)
{
	char *named = words_join(&cause->named, ", ");

	if (cause->count == 1)
		cli_message("process %s is not recorded: %s", named, text);
	else if (cause->count <= MAX_NAMED)
		cli_message("processes %s are not recorded, each because %s", named, text);
	else
		cli_message("processes %s and %s more are not recorded, each because %s", named,
			    grouped(cause->count - MAX_NAMED).text, text);
	free(named);
}

static void report_texts(const struct map *texts)
{
	for (size_t i = 0; i < texts->count && i < MAX_PRINTED; i++)
		cli_message("%s", map_key(texts, texts->records[i]));
	if (texts->count > MAX_PRINTED)
		cli_message("%s more problems are not shown",
			    grouped(texts->count - MAX_PRINTED).text);
}

void problems_report(const struct problems *problems)
{
	const struct map *causes = &problems->causes;

	for (size_t i = 0; i < causes->count; i++)
		report_cause(causes->records[i], map_key(causes, causes->records[i]));
	report_texts(&problems->texts);
	report_texts(&problems->advice);
}
