/*
 * A route says where one event goes. It is worked out whenever rules change, and never changes
 * once published.
 *
 * ORDER(route): stored into the event with release, loaded with acquire under the RCU read lock.
 */
#ifndef LIBLTTNG_UST_EMIT_ROUTE_H
#define LIBLTTNG_UST_EMIT_ROUTE_H

#include "common/ring/writer.h"
#include "liblttng-ust-common/plugin.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/builtin.h"
#include "liblttng-ust/emit/gate.h"
#include "liblttng-ust/emit/notify.h"

/* The sizes of the copies that move a span of the thread's identity. */
#define ROUTE_NARROW_SPAN 16
#define ROUTE_WIDE_SPAN 32

#define IDENTITY_MAX_SPANS 4

struct session;

/* What events read of a channel. None of it changes once a route refers to it. */
struct outlet {
	struct ring_writer *writer;
	struct context *contexts[CHANNEL_MAX_CONTEXTS];
	size_t context_count;
	/* If every context is in the thread's identity, these spans stand for them. */
	bool identity_only;
	struct identity_span spans[IDENTITY_MAX_SPANS];
	size_t span_count;
};

/* A channel or a notifier. */
struct target {
	const struct outlet *outlet;      /* NULL for a notifier */
	const struct clock_source *clock; /* the channel's */
	const struct session *session;    /* only compared: it may be gone */
	uint32_t id;
	bool flatten;
	bool is_lost;
	enum ring_loss loss;

	/* The event passes if there is no filter, or if any accepts it. */
	struct filter **filters;
	size_t filter_count;

	struct notifier notifier;
	struct capture **captures;
	size_t capture_count;
};

/* Entered with the RCU read lock held. Releases it. */
typedef void route_function(struct lttng_ust_stage *stage, unsigned char *end,
			    const struct lttng_ust_route *route, const void *caller);

struct lttng_ust_route {
	/* All that the fast path reads: one channel, and contexts in one narrow span. */
	struct ring_fast fast; /* a copy of the writer's; first, to spare a register */
	route_function *run;
	uint64_t id_bits;
	const struct clock_source *clock;
	size_t span_end_off;
	size_t span_size;
	uint32_t id;
	enum ring_form form;
	bool has_gate;
	bool is_self_contained; /* the fast path calls no filter and no plugin */
	const struct ring_writer *writer;
	const struct filter *filter;
	route_function *run_accepted;
	struct gate gate;
	route_function *run_past_gate;

	const struct lttng_ust_schema_event *schema;
	bool has_hidden;
	getcpu_function getcpu;
	bool is_statedump;
	struct rcu_garbage garbage;
	struct target *targets;
	size_t target_count;
};

/* Picks the cheapest function that serves the route, and fills in what it reads. */
void commit_prepare(struct lttng_ust_route *route);

/* Serves any route, and ends the stage. The caller holds the RCU read lock. */
void deliver(struct lttng_ust_stage *stage, unsigned char *end, const struct lttng_ust_route *route,
	     const void *caller);

#endif
