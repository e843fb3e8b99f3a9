/* Reading memory that may not be there. Async-signal-safe. */
#ifndef PROBE_HIT_PEEK_H
#define PROBE_HIT_PEEK_H

#include <lttng/ust-stage.h>
#include <stdbool.h>

#define PEEK_UNREADABLE "(unreadable)"

/* For a bad address it gives 0, and is false. */
bool peek_integer(uintptr_t address, size_t size, uint64_t *value);

/* Appends the string, cut at `limit`, at 4095 bytes or where its memory ends, or else a
 * placeholder. */
unsigned char *peek_string(struct lttng_ust_stage *stage, unsigned char *cursor, uintptr_t address,
			   size_t limit);

#endif
