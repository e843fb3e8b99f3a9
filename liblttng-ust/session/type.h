/*
 * Event types: one copy of each distinct schema, which outlives the providers that declare it.
 * A provider that is loaded again so finds its old IDs. All calls need the tracer's lock.
 */
#ifndef LIBLTTNG_UST_SESSION_TYPE_H
#define LIBLTTNG_UST_SESSION_TYPE_H

#include <stdbool.h>

#include <lttng/ust-schema.h>

#include "common/base/table.h"
#include "liblttng-ust-common/rcu.h"

struct event_type {
	struct table_node node;
	struct rcu_garbage garbage;
	struct lttng_ust_schema_event *schema;
	size_t references;
	bool has_hidden;
	bool has_columns; /* flattening changes its bytes */
};

/* What a channel's daemon calls a type. */
struct event_id {
	struct table_node node;
	struct event_type *type;
	int64_t value; /* negative: refused */
	enum {
		EVENT_ID_ASKED,
		EVENT_ID_ANSWERED,
		EVENT_ID_UNANSWERED, /* counted as lost, and asked for again */
	} state;
	uint64_t batch_serial; /* of the last request */
};

/* Takes a reference. NULL without memory. */
struct event_type *type_get(const struct lttng_ust_schema_event *schema);
void type_put(struct event_type *type);

struct event_id *ids_find(const struct table *ids, const struct event_type *type);

/* NULL without memory. */
struct event_id *ids_add(struct table *ids, struct event_type *type);
void ids_clear(struct table *ids);

#endif
