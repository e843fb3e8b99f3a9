#include "common/base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "liblttng-ust-common/internal.h"

/* Without a recorder nobody takes them. */
#define MAX_WAITING 256

static bool debugging;
static struct log_entry *newest;
static unsigned int waiting_count;
static void (*watcher)(void);

void log_init(void)
{
	debugging = secure_getenv("LTTNG_UST_DEBUG") != NULL;
}

static void log_line(const char *format, va_list args)
{
	int saved_errno = errno;
	char line[LOG_MAX_LENGTH];
	size_t length = (size_t)snprintf(line, sizeof(line), "lttng-ust[%d]: ", (int)getpid());

	errno = saved_errno; /* for %m */
	vsnprintf(line + length, sizeof(line) - length, format, args);
	for (; line[length]; length++) {
		if ((unsigned char)line[length] < ' ' || line[length] == 0x7f)
			line[length] = '?';
	}
	line[length++] = '\n';
	/* Unlike write(), not a cancellation point. */
	syscall(SYS_write, STDERR_FILENO, line, length);
	errno = saved_errno;
}

static void keep(enum log_verdict verdict, const char *format, va_list args)
{
	int saved_errno = errno;
	char line[LOG_MAX_LENGTH] = {(char)verdict};
	struct log_entry *entry = NULL;

	vsnprintf(line + 1, sizeof(line) - 1, format, args);
	if (__atomic_fetch_add(&waiting_count, 1, __ATOMIC_RELAXED) < MAX_WAITING)
		entry = malloc(sizeof(*entry) + strlen(line) + 1);
	if (entry) {
		stpcpy(entry->line, line);
		entry->next = __atomic_load_n(&newest, __ATOMIC_RELAXED);
		while (!__atomic_compare_exchange_n(&newest, &entry->next, entry, true,
						    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
			;
	}
	errno = saved_errno;
}

void lttng_ust_log_debug(const char *format, ...)
{
	va_list args;

	if (!debugging)
		return;
	va_start(args, format);
	log_line(format, args);
	va_end(args);
}

void lttng_ust_log_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line(format, args);
	va_end(args);
	va_start(args, format);
	keep(LOG_HOLDS, format, args);
	va_end(args);
}

void lttng_ust_private_log_note(enum log_verdict verdict, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	keep(verdict, format, args);
	va_end(args);
}

struct log_entry *lttng_ust_private_log_take(void)
{
	struct log_entry *entry = __atomic_exchange_n(&newest, NULL, __ATOMIC_ACQUIRE);
	struct log_entry *oldest = NULL;

	__atomic_store_n(&waiting_count, 0, __ATOMIC_RELAXED);
	while (entry) {
		struct log_entry *older = entry->next;

		entry->next = oldest;
		oldest = entry;
		entry = older;
	}
	return oldest;
}

void lttng_ust_private_log_flush(void)
{
	void (*deliver)(void) = __atomic_load_n(&watcher, __ATOMIC_ACQUIRE);
	int saved_errno = errno;

	if (deliver && __atomic_load_n(&newest, __ATOMIC_RELAXED))
		deliver();
	errno = saved_errno;
}

void lttng_ust_private_log_watch(void (*deliver)(void))
{
	__atomic_store_n(&watcher, deliver, __ATOMIC_RELEASE);
}
