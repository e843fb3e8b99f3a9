/*
 * The fast path for probes, which save only the general registers, %xmm0 and %xmm1.
 *
 * It calls nothing but the vDSO, and HIT_PATH_CFLAGS keeps the compiler off the vector registers.
 */
#include "liblttng-ust/emit/calls.h"
#include "liblttng-ust/emit/route.h"

static ALWAYS_INLINE enum stage_try try_shortcut(const struct shortcut *shortcut,
						 struct thread *thread, unsigned char *payload,
						 const unsigned char *end)
{
	uint64_t time;

	if (unlikely(shortcut->filter) &&
	    run_fixed_ranges(shortcut->filter, &(struct payload){payload, end})->kind !=
		    TEST_ACCEPT)
		return STAGE_TRY_REJECTED;
	time = likely(shortcut->clock->kind == CLOCK_KIND_TSC)
		       ? clock_now_as(CLOCK_KIND_TSC, shortcut->clock)
		       : clock_now_as(CLOCK_KIND_MONOTONIC, shortcut->clock);
	return ring_sequence_any(&shortcut->fast, thread->rseq, time, thread->strip, payload,
				 (size_t)(end - payload));
}

int lttng_ust_stage_try_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
			       const struct lttng_ust_event *event,
			       const void *caller __attribute__((unused)))
{
	struct thread *thread = &this_thread;
	const struct lttng_ust_route *route;
	enum stage_try result = STAGE_TRY_FAILED;

	if (unlikely(stage->flags || !thread_is_fast()))
		return result;
	rcu_enter(reader_of(thread));
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	if (unlikely(!route))
		result = STAGE_TRY_REJECTED;
	else if (likely(route->shortcut.is_self_contained))
		result = try_shortcut(&route->shortcut, thread,
				      stage->room + LTTNG_UST_STAGE_HEADROOM, cursor);
	rcu_leave(reader_of(thread));
	return result;
}
