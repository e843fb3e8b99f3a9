/*
 * Names for an event's fields that readers accept once a session daemon has put an underscore
 * before each. That makes `Bool` a keyword, and Babeltrace 2.0 takes the `_x` that it makes of `x`
 * for a repeat of an earlier field that it shows as `_x`. Either would cost the whole trace.
 */
#ifndef LIBLTTNG_UST_CTL_ABI_SPELLING_H
#define LIBLTTNG_UST_CTL_ABI_SPELLING_H

#include <lttng/ust-schema.h>

struct spelling {
	char name[LTTNG_UST_MAX_NAME_LENGTH + 1];
	char length[LTTNG_UST_MAX_NAME_LENGTH + 1]; /* of a sequence; else empty */
};

/* One for each field, for free(). A name that would do harm gains a number. NULL without memory. */
struct spelling *spellings_create(const struct lttng_ust_schema_field *fields, uint32_t count);

#endif
