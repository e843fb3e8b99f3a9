/* How a channel's contexts get in front of a payload. */
#ifndef LIBLTTNG_UST_CONTEXT_BUILTIN_H
#define LIBLTTNG_UST_CONTEXT_BUILTIN_H

#include <stdbool.h>

#include "liblttng-ust/context/context.h"
#include "liblttng-ust/context/strip.h"

/* Where a thread's strip has these contexts. False unless all are of its identity. */
bool contexts_find_on_strip(struct context *const *list, size_t count, struct strip_part *part);

/* Appends the context's value as its field declares. Async-signal-safe. */
unsigned char *context_write(const struct context *context, const void *caller,
			     struct lttng_ust_stage *stage, unsigned char *cursor);

#endif
