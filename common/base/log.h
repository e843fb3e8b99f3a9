/* Diagnostics, served by liblttng-ust-common. Both keep errno and take no lock. */
#ifndef COMMON_BASE_LOG_H
#define COMMON_BASE_LOG_H

#include "common/base/compiler.h"

/* One line on standard error, only when LTTNG_UST_DEBUG is set. */
EXPORT void lttng_ust_log_debug(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One line on standard error, always: for a failure of something the user asked for. */
EXPORT void lttng_ust_log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Errors also wait here for a recorder, whose summary prints them. */
struct log_entry {
	struct log_entry *next;
	char line[]; /* an enum log_verdict, then the text */
};

enum log_verdict {
	LOG_HOLDS = '+',
	LOG_WITHDRAWN = '-', /* the same text was noted before, and no longer holds */
	LOG_ADVICE = '?',    /* no event is missing for it */
};

#define LOG_MAX_LENGTH 768

/* For the recorder alone: a problem that may yet pass. */
EXPORT void lttng_ust_private_log_note(enum log_verdict verdict, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* The entries that wait, oldest first. Each is for free(). */
EXPORT struct log_entry *lttng_ust_private_log_take(void);

/* Has the tracer deliver what waits. Call it under no lock, where no registration follows. */
EXPORT void lttng_ust_private_log_flush(void);
EXPORT void lttng_ust_private_log_watch(void (*deliver)(void));

#endif
