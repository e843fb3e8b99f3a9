/*
 * A route says where one event goes. It is worked out whenever rules change, and never changes
 * once published.
 *
 * ORDER(route): stored into the event with release, loaded with acquire under the RCU read lock.
 */
#ifndef LIBLTTNG_UST_ROUTE_H
#define LIBLTTNG_UST_ROUTE_H

#include "liblttng-ust-common/plugin.h"
#include "liblttng-ust/entries.h"
#include "liblttng-ust/gate.h"
#include "liblttng-ust/objects.h"

/* The sizes of the copies that move a span of the thread's identity. */
#define ROUTE_NARROW_SPAN 16
#define ROUTE_WIDE_SPAN 32

/* A channel or a notifier. */
struct target {
	const struct channel *channel; /* NULL for a notifier */
	const struct session *session; /* only compared: it may be gone */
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
	bool is_self_contained; /* the fast path runs no filter and no plugin */
	const struct ring_writer *writer;
	const struct filter *filter;
	route_function *run_accepted;
	struct gate gate;
	route_function *run_past_gate;

	const struct event_type *type;
	getcpu_function getcpu;
	bool is_statedump;
	struct rcu_garbage garbage;
	struct target *targets;
	size_t target_count;
};

/* These two need the tracer's lock, and leave garbage for lttng_ust_rcu_collect(). */
void routes_update(uint64_t since_serial);
void route_remove(struct lttng_ust_registration *registration, uint32_t idx);

/* Picks the cheapest function that serves the route, and fills in what it reads. */
void commit_prepare(struct lttng_ust_route *route);

/* Serves any route, and ends the stage. The caller holds the RCU read lock. */
void deliver(struct lttng_ust_stage *stage, unsigned char *end, const struct lttng_ust_route *route,
	     const void *caller);

#endif
