/* The forms that a staged payload takes for a trace. */
#ifndef LIBLTTNG_UST_EMIT_RESHAPE_H
#define LIBLTTNG_UST_EMIT_RESHAPE_H

#include <stdbool.h>

#include <lttng/ust-stage.h>

#include "common/schema/layout.h"

/*
 * Appends the payload to a stage as a trace holds it: without hidden fields and, if `flatten`,
 * with rows of structs turned into the columns that flat_schema_create() declares.
 * Returns the stage's cursor. Async-signal-safe.
 */
unsigned char *payload_reshape(const struct lttng_ust_schema_event *schema,
			       const struct payload *payload, bool has_hidden, bool flatten,
			       struct lttng_ust_stage *stage, unsigned char *cursor);

#endif
