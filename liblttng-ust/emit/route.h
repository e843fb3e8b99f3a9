/*
 * A route says where one event goes. It is worked out whenever rules change, and never changes
 * once published.
 *
 * ORDER(route): stored into the event with release, loaded with acquire under the RCU read lock.
 */
#ifndef LIBLTTNG_UST_EMIT_ROUTE_H
#define LIBLTTNG_UST_EMIT_ROUTE_H

#include "common/trigger/counter.h"
#include "liblttng-ust-common/plugin.h"
#include "liblttng-ust/context/builtin.h"
#include "liblttng-ust/emit/notify.h"
#include "liblttng-ust/emit/shortcut.h"

struct session;

/* What events read of a channel. None of it changes once a route refers to it. */
struct outlet {
	struct ring_writer *writer;
	struct context *contexts[CHANNEL_MAX_CONTEXTS];
	size_t context_count;
	/* If every context is of the thread's identity, this part of its strip stands for them. */
	bool identity_only;
	struct strip_part strip_part;
};

/* What events write of a map: its cells, once for each CPU. */
struct tally {
	struct counter_part *parts;
	uint32_t part_count;
};

/* A channel, a cell of a map, or a notifier. */
struct target {
	struct shortcut shortcut; /* as far as it applies to a channel */
	bool has_short_header;
	const struct outlet *outlet;      /* NULL unless it is a channel */
	const struct tally *tally;        /* NULL unless it is a cell */
	const struct clock_source *clock; /* the channel's */
	const struct session *session;    /* only compared: it may be gone */
	uint32_t id;                      /* or the index of the cell */
	bool flatten;
	bool is_lost;
	bool filters_calls; /* see calls.h: with filters for an entry, with none for a return */
	enum ring_loss loss;

	/* The event passes if there is no filter, or if any accepts it. */
	struct filter **filters;
	size_t filter_count;

	struct notifier notifier;
	struct capture **captures;
	size_t capture_count;
};

struct lttng_ust_route {
	struct shortcut shortcut; /* the only target's, or else one that leads to `targets` */
	const struct lttng_ust_schema_event *schema;
	bool has_hidden;
	getcpu_function getcpu;
	bool is_statedump;
	struct rcu_garbage garbage;
	struct target *targets;
	size_t target_count;
};

/* Stands for the route of an event that had one, so that its probe need not test for NULL. */
extern const struct lttng_ust_route route_to_nowhere;

/* Works out the shortcuts. */
void route_prepare(struct lttng_ust_route *route);

/* Serves any route, and ends the stage. The caller holds the RCU read lock. */
void deliver(struct lttng_ust_stage *stage, unsigned char *end, const struct lttng_ust_route *route,
	     const void *caller);

#endif
