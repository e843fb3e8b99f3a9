/*
 * The fast path for probes, which save only the general registers, %xmm0 and %xmm1.
 *
 * It calls nothing but the vDSO, and HIT_PATH_CFLAGS keeps the compiler off the vector registers.
 */
#include "liblttng-ust/emit/calls.h"
#include "liblttng-ust/emit/route.h"

/* These are entered with the RCU read lock held, and release it. */

static ALWAYS_INLINE int leave(struct thread *thread, enum stage_try result)
{
	rcu_leave(reader_of(thread));
	return (int)result;
}

static NOINLINE int try_any(const struct shortcut *shortcut, unsigned char *payload,
			    const unsigned char *end)
{
	struct thread *thread = &this_thread;
	uint64_t time;

	if (unlikely(!shortcut->is_self_contained))
		return leave(thread, STAGE_TRY_FAILED);
	if (shortcut->filter &&
	    run_fixed_ranges(shortcut->filter, &(struct payload){payload, end})->kind !=
		    TEST_ACCEPT)
		return leave(thread, STAGE_TRY_REJECTED);
	time = likely(shortcut->clock->kind == CLOCK_KIND_TSC)
		       ? clock_now_as(CLOCK_KIND_TSC, shortcut->clock)
		       : clock_now_as(CLOCK_KIND_MONOTONIC, shortcut->clock);
	return leave(thread, ring_sequence_any(&shortcut->fast, thread->rseq, time, thread->strip,
					       payload, (size_t)(end - payload)));
}

static NOINLINE int try_pair_staged(const struct shortcut *shortcut, uint64_t first, uint64_t last)
{
	unsigned char payload[2 * sizeof(uint64_t) + RING_TAILROOM];

	__builtin_memcpy(payload, &first, sizeof(first));
	__builtin_memcpy(payload + shortcut->fast.last_word_off, &last, sizeof(last));
	return try_any(shortcut, payload, payload + shortcut->word_size);
}

static ALWAYS_INLINE int try_pair_as(enum ring_manner manner, const struct shortcut *shortcut,
				     struct thread *thread, uint64_t first, uint64_t last)
{
	const uint64_t time = clock_now_as(CLOCK_KIND_TSC, NULL);

	return leave(thread, ring_sequence_pair(manner, &shortcut->fast, thread->rseq, time,
						thread->strip, first, last));
}

int lttng_ust_stage_try_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
			       const struct lttng_ust_event *event,
			       const void *caller __attribute__((unused)))
{
	unsigned char *payload = stage->room + LTTNG_UST_STAGE_HEADROOM;
	struct thread *thread = &this_thread;
	const struct lttng_ust_route *route;

	if (unlikely(stage->flags || !thread_is_fast()))
		return STAGE_TRY_FAILED;
	rcu_enter(reader_of(thread));
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	if (unlikely(!route))
		return leave(thread, STAGE_TRY_REJECTED);
	if (unlikely(route->shortcut.counter_manner != RING_MANNER_USUAL_COMPACT))
		return try_any(&route->shortcut, payload, cursor);
	return leave(thread,
		     ring_sequence_bytes(RING_MANNER_USUAL_COMPACT, &route->shortcut.fast,
					 thread->rseq, clock_now_as(CLOCK_KIND_TSC, NULL),
					 thread->strip, payload, (size_t)(cursor - payload)));
}

enum stage_try lttng_ust_private_try_pair(const struct lttng_ust_event *event, uint64_t first,
					  uint64_t last)
{
	struct thread *thread = &this_thread;
	const struct shortcut *shortcut;

	if (unlikely(!thread_is_fast()))
		return STAGE_TRY_FAILED;
	rcu_enter(reader_of(thread));
	shortcut = &__atomic_load_n(&event->route, __ATOMIC_ACQUIRE)->shortcut;
	if (likely(shortcut->counter_manner == RING_MANNER_USUAL_COMPACT))
		return try_pair_as(RING_MANNER_USUAL_COMPACT, shortcut, thread, first, last);
	if (shortcut->counter_manner != RING_MANNER_LOCKED)
		return try_pair_as(RING_MANNER_UNLOCKED, shortcut, thread, first, last);
	return try_pair_staged(shortcut, first, last);
}
