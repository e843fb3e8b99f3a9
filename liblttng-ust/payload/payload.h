/* A staged payload, and the forms it takes for a trace. */
#ifndef LIBLTTNG_UST_PAYLOAD_H
#define LIBLTTNG_UST_PAYLOAD_H

#include <stdbool.h>

#include <lttng/ust-stage.h>

#include "common/compiler.h"

struct payload {
	const unsigned char *start;
	const unsigned char *end;
};

/*
 * Appends the payload to a stage as a trace holds it: without hidden fields and, if `flatten`,
 * with rows of structs turned into the columns that flat_schema_create() declares.
 * Returns the stage's cursor. Async-signal-safe.
 */
unsigned char *payload_reshape(const struct lttng_ust_schema_event *schema,
			       const struct payload *payload, bool has_hidden, bool flatten,
			       struct lttng_ust_stage *stage, unsigned char *cursor);

/*
 * The schema as lttng-sessiond can take it: no hidden field and no struct. Free it with free().
 * -E2BIG: that makes more than LTTNG_UST_MAX_FIELDS fields.
 */
int flat_schema_create(const struct lttng_ust_schema_event *schema,
		       struct lttng_ust_schema_event **flat) MUST_CHECK;

/* Whether flattening moves any bytes. Only sequences and long arrays of structs make it. */
bool flat_schema_has_columns(const struct lttng_ust_schema_event *schema);

#endif
