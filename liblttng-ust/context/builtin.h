/* How a channel's contexts get in front of a payload. */
#ifndef LIBLTTNG_UST_CONTEXT_BUILTIN_H
#define LIBLTTNG_UST_CONTEXT_BUILTIN_H

#include <stdbool.h>

#include "liblttng-ust/context/context.h"

/* Bytes of the thread's identity. */
struct identity_span {
	uint8_t end_off;
	uint8_t size;
};

/* Whether the context is part of the thread's identity, and which. */
bool context_span(const struct context *context, struct identity_span *span);

/* Appends the context's value as its field declares. Async-signal-safe. */
unsigned char *context_write(const struct context *context, const void *caller,
			     struct lttng_ust_stage *stage, unsigned char *cursor);

#endif
