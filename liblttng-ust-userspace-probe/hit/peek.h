/* Reading memory that may not be there. Async-signal-safe. */
#ifndef PROBE_HIT_PEEK_H
#define PROBE_HIT_PEEK_H

#include <lttng/ust-stage.h>

/* Gives 0 for a bad address. */
uint64_t peek_integer(uintptr_t address, size_t size);

/* Appends the string, cut at 4095 bytes or where its memory ends, or else a placeholder. */
unsigned char *peek_string(struct lttng_ust_stage *stage, unsigned char *cursor, uintptr_t address);

#endif
