/*
 * The fast path: from a staged payload to one ring. Each function ends in a jump to the next, so
 * the common case saves few registers. Whatever is unusual goes to deliver().
 */
#include <string.h>

#include "liblttng-ust/emit/route.h"
#include "liblttng-ust/emit/stage.h"
#include "liblttng-ust/context/thread.h"

_Static_assert(offsetof(struct thread, identity) >= ROUTE_WIDE_SPAN,
	       "wide loads start before the identity");
_Static_assert(LTTNG_UST_STAGE_TAILROOM >= RING_TAILROOM, "the ring reads past the payload");

static NOINLINE void run_general(struct lttng_ust_stage *stage, unsigned char *end,
				 const struct lttng_ust_route *route, const void *caller)
{
	deliver(stage, end, route, caller);
	rcu_leave(this_thread.reader);
}

static NOINLINE void write_slow(unsigned char *body, size_t size,
				const struct lttng_ust_route *route)
{
	ring_write(route->writer, this_thread.rseq, route->clock, route->id, body, size, -1);
	rcu_leave(this_thread.reader);
}

/* Puts the contexts before the payload, and returns where they begin. */
static ALWAYS_INLINE unsigned char *add_contexts(struct lttng_ust_stage *stage,
						 const struct lttng_ust_route *route)
{
	const char *identity = (const char *)&this_thread + offsetof(struct thread, identity);
	unsigned char *payload = stage->room + LTTNG_UST_STAGE_HEADROOM;

	memcpy(payload - ROUTE_NARROW_SPAN, identity + route->span_end_off - ROUTE_NARROW_SPAN,
	       ROUTE_NARROW_SPAN);
	return payload - route->span_size;
}

/* The fast path itself, for every caller. On false nothing was recorded. */
static ALWAYS_INLINE bool try_route(enum clock_kind kind, enum ring_form form,
				    const struct lttng_ust_route *route, const unsigned char *body,
				    size_t size)
{
	uint64_t time = clock_now_as(kind, route->clock);

	return ring_try_write_as(&route->fast, form, this_thread.rseq, time, &route->id_bits, body,
				 size);
}

static ALWAYS_INLINE void run_as(enum clock_kind kind, enum ring_form form,
				 struct lttng_ust_stage *stage, const unsigned char *end,
				 const struct lttng_ust_route *route)
{
	unsigned char *body = add_contexts(stage, route);
	size_t size = (size_t)(end - body);

	if (likely(try_route(kind, form, route, body, size)))
		rcu_leave(this_thread.reader);
	else
		write_slow(body, size, route);
}

/* clang-format off */
#define EACH_FORM(X, kind) X(kind, COMPACT) X(kind, LARGE) X(kind, HEARTBEAT)
#define EACH_RUN(X) EACH_FORM(X, MONOTONIC) EACH_FORM(X, TSC) EACH_FORM(X, PLUGIN)
/* clang-format on */

#define DEFINE_RUN(kind, form) \
	static __attribute__((aligned(64))) void run_##kind##_##form( \
		struct lttng_ust_stage *stage, unsigned char *end, \
		const struct lttng_ust_route *route, const void *caller __attribute__((unused))) \
	{ \
		run_as(CLOCK_KIND_##kind, RING_FORM_##form, stage, end, route); \
	}
#define LIST_RUN(kind, form) [CLOCK_KIND_##kind][RING_FORM_##form] = run_##kind##_##form,

EACH_RUN(DEFINE_RUN)

static route_function *const runs[][RING_FORM_NONE] = {EACH_RUN(LIST_RUN)};

static void run_filtered(struct lttng_ust_stage *stage, unsigned char *end,
			 const struct lttng_ust_route *route, const void *caller)
{
	const struct payload payload = {stage->room + LTTNG_UST_STAGE_HEADROOM, end};

	if (filter_accepts(route->filter, &payload))
		route->run_accepted(stage, end, route, caller);
	else
		rcu_leave(this_thread.reader);
}

#define DEFINE_GATED(name, size) \
	static void name(struct lttng_ust_stage *stage, unsigned char *end, \
			 const struct lttng_ust_route *route, const void *caller) \
	{ \
		if (likely(gate_rejects(&route->gate, stage->room + LTTNG_UST_STAGE_HEADROOM, \
					size))) \
			rcu_leave(this_thread.reader); \
		else \
			route->run_past_gate(stage, end, route, caller); \
	}

DEFINE_GATED(run_gated_4, 4)
DEFINE_GATED(run_gated_8, 8)

static void add_filter(struct lttng_ust_route *route, const struct filter *filter)
{
	route->filter = filter;
	route->run_accepted = route->run;
	route->run = run_filtered;
	route->has_gate = gate_init(&route->gate, filter);
	route->is_self_contained &= route->has_gate && route->gate.is_whole_filter;
	if (route->has_gate) {
		route->run_past_gate =
			route->gate.is_whole_filter ? route->run_accepted : run_filtered;
		route->run = route->gate.range.mask <= UINT32_MAX ? run_gated_4 : run_gated_8;
	}
}

void commit_prepare(struct lttng_ust_route *route)
{
	const struct target *target = &route->targets[0];
	const struct outlet *outlet = target->outlet;

	route->run = run_general;
	if (route->target_count != 1 || !outlet || target->is_lost || target->flatten ||
	    route->getcpu || route->is_statedump || !outlet->identity_only ||
	    outlet->span_count > 1 || outlet->spans[0].size > ROUTE_NARROW_SPAN ||
	    ring_form_of(outlet->writer, target->id) == RING_FORM_NONE ||
	    target->filter_count > (route->has_hidden ? 0 : 1))
		return;
	route->writer = outlet->writer;
	route->fast = outlet->writer->fast;
	route->id = target->id;
	route->clock = target->clock;
	route->form = ring_form_of(route->writer, route->id);
	route->id_bits = ring_id_bits(route->form, route->id);
	route->span_end_off = outlet->spans[0].end_off;
	route->span_size = outlet->spans[0].size;
	route->run = runs[route->clock->kind][route->form];
	route->is_self_contained = route->clock->kind != CLOCK_KIND_PLUGIN;
	if (target->filter_count)
		add_filter(route, target->filters[0]);
}

static NOINLINE void commit_slow(struct lttng_ust_stage *stage, unsigned char *end,
				 const struct lttng_ust_event *event, const void *caller)
{
	const struct lttng_ust_route *route;

	thread_ensure();
	rcu_lock();
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	if (route)
		deliver(stage, end, route, caller);
	else
		stage_end(stage);
	rcu_unlock();
}

void lttng_ust_stage_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
			    const struct lttng_ust_event *event, const void *caller)
{
	const struct lttng_ust_route *route;

	if (unlikely(stage->flags || !thread_is_fast())) {
		commit_slow(stage, cursor, event, caller);
		return;
	}
	rcu_enter(this_thread.reader);
	/* ORDER(route), acquire half. */
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	if (likely(route))
		route->run(stage, cursor, route, caller);
	else
		rcu_leave(this_thread.reader);
}

int lttng_ust_stage_try_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
			       const struct lttng_ust_event *event,
			       const void *caller __attribute__((unused)))
{
	const struct lttng_ust_route *route;
	bool done;

	if (unlikely(stage->flags || !thread_is_fast()))
		return 0;
	rcu_enter(this_thread.reader);
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	done = !route || (unlikely(route->has_gate) &&
			  gate_rejects(&route->gate, stage->room + LTTNG_UST_STAGE_HEADROOM,
				       sizeof(uint64_t)));
	if (likely(!done && route->is_self_contained)) {
		unsigned char *body = add_contexts(stage, route);

		done = try_route(route->clock->kind, route->form, route, body,
				 (size_t)(cursor - body));
	}
	rcu_leave(this_thread.reader);
	return done;
}
