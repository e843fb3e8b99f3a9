/* What the helper libraries share. Each links its own copy. */
#ifndef LIBLTTNG_UST_PRELOAD_HELPER_H
#define LIBLTTNG_UST_PRELOAD_HELPER_H

#include <stdbool.h>

#include "liblttng-ust/events/builtin.h"
#include "liblttng-ust/own/next.h"

/* From the constructor, before the events are registered: notes where the tracer's code is. */
void helper_init(void);

/* Whether the address lies in the tracer's code or data. */
bool helper_is_tracer(const void *address);

/*
 * Like builtin_emit(), but leaves out the calls that the tracer makes, and those made on its
 * behalf while it records another, as by a clock plugin.
 */
void helper_emit(const struct lttng_ust_event *event, const void *caller, const void *bytes,
		 size_t size);

/* Records a wrapped call whose fields are all as wide as a pointer. */
#define HELPER_RECORD(event, ...) \
	do { \
		if (unlikely(lttng_ust_event_enabled(&(event)))) { \
			const uintptr_t words[] = {__VA_ARGS__}; \
			helper_emit(&(event), BUILTIN_CALLER, words, sizeof(words)); \
		} \
	} while (0)

/* The same with an int, which is recorded last. */
#define HELPER_RECORD_STATUS(event, status, ...) \
	do { \
		if (unlikely(lttng_ust_event_enabled(&(event)))) { \
			uintptr_t words[] = {__VA_ARGS__, 0}; \
			memcpy(&words[ARRAY_SIZE(words) - 1], &(status), sizeof(int)); \
			helper_emit(&(event), BUILTIN_CALLER, words, \
				    sizeof(words) - sizeof(words[0]) + sizeof(int)); \
		} \
	} while (0)

#endif
