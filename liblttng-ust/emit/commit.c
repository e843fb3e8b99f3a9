/*
 * The fast path: from a payload to the rings. Each function ends in a jump to the next, so the
 * common case saves few registers. Whatever is unusual goes to deliver().
 */
#include <string.h>

#include "liblttng-ust/emit/route.h"
#include "liblttng-ust/emit/stage.h"

#define HOT __attribute__((aligned(64)))
#define UNUSED __attribute__((unused))

_Static_assert(LTTNG_UST_STAGE_TAILROOM >= RING_TAILROOM, "the ring reads past the payload");
_Static_assert(sizeof(((struct lttng_ust_stage *)0)->room) <= RING_FAST_MAX_SIZE,
	       "the inline path takes whatever a stage holds without spilling");

static ALWAYS_INLINE unsigned char *payload_of(struct lttng_ust_stage *stage)
{
	return stage->room + LTTNG_UST_STAGE_HEADROOM;
}

static ALWAYS_INLINE const struct lttng_ust_route *route_of(const struct shortcut *shortcut)
{
	return CONTAINER_OF(shortcut, const struct lttng_ust_route, shortcut);
}

void commit_generally(struct lttng_ust_stage *stage, unsigned char *end,
		      const struct shortcut *shortcut, const void *caller)
{
	deliver(stage, end, route_of(shortcut), caller);
	rcu_leave(reader_of(&this_thread));
}

void commit_to_each(struct lttng_ust_stage *stage, unsigned char *end,
		    const struct shortcut *shortcut, const void *caller)
{
	const struct target *target = route_of(shortcut)->targets;
	const struct target *last = target + route_of(shortcut)->target_count - 1;

	for (; target != last; target++) {
		rcu_enter(reader_of(&this_thread));
		target->shortcut.run(stage, end, &target->shortcut, caller);
	}
	last->shortcut.run(stage, end, &last->shortcut, caller);
}

static NOINLINE void write_slow(unsigned char *payload, size_t size,
				const struct shortcut *shortcut, uint64_t time)
{
	struct thread *thread = &this_thread;

	if (!ring_try_pinned(&shortcut->fast, thread->rseq, time, thread->strip, payload, size))
		ring_write(shortcut->writer, thread->rseq, shortcut->clock, shortcut->id,
			   shortcut_add_contexts(shortcut, payload),
			   shortcut->fast.prefix_size + size, -1);
	rcu_leave(reader_of(thread));
}

static ALWAYS_INLINE unsigned char *stage_word(struct lttng_ust_stage *stage, uint64_t word,
					       size_t size)
{
	memcpy(lttng_ust_stage_begin(stage, 0), &word, sizeof(word));
	return payload_of(stage) + size;
}

static NOINLINE void write_word_slow(const struct shortcut *shortcut, uint64_t word, uint64_t time)
{
	struct lttng_ust_stage stage;

	stage_word(&stage, word, shortcut->word_size);
	write_slow(payload_of(&stage), shortcut->word_size, shortcut, time);
}

static ALWAYS_INLINE void run_as(enum clock_kind kind, enum ring_manner manner,
				 struct lttng_ust_stage *stage, const unsigned char *end,
				 const struct shortcut *shortcut)
{
	const uint64_t time = clock_now_as(kind, shortcut->clock);
	const size_t size = (size_t)(end - payload_of(stage));
	struct thread *thread = &this_thread;

	if (likely(ring_sequence_bytes(manner, &shortcut->fast, thread->rseq, time, thread->strip,
				       payload_of(stage), size)))
		rcu_leave(reader_of(thread));
	else
		write_slow(payload_of(stage), size, shortcut, time);
}

static ALWAYS_INLINE void run_word_as(enum clock_kind kind, enum ring_manner manner,
				      const struct shortcut *shortcut, uint64_t word,
				      struct thread *thread)
{
	const uint64_t time = clock_now_as(kind, shortcut->clock);

	if (likely(ring_sequence_word(manner, &shortcut->fast, thread->rseq, time, thread->strip,
				      word)))
		rcu_leave(reader_of(thread));
	else
		write_word_slow(shortcut, word, time);
}

#define DEFINE_RUNS(kind, manner) \
	static HOT void run_##kind##_##manner(struct lttng_ust_stage *stage, unsigned char *end, \
					      const struct shortcut *shortcut, \
					      const void *caller UNUSED) \
	{ \
		run_as(CLOCK_KIND_##kind, RING_MANNER_##manner, stage, end, shortcut); \
	} \
	static HOT void run_word_##kind##_##manner(const struct shortcut *shortcut, uint64_t word, \
						   const void *caller UNUSED, \
						   struct thread *thread) \
	{ \
		run_word_as(CLOCK_KIND_##kind, RING_MANNER_##manner, shortcut, word, thread); \
	}
#define LIST_RUNS(kind, manner) \
	[CLOCK_KIND_## \
		kind][RING_MANNER_##manner] = {run_##kind##_##manner, run_word_##kind##_##manner},

/* The usual manners are those of the recorder's default clock, and of the session daemon's. */
/* clang-format off */
#define EACH_RUN(X) \
	X(MONOTONIC, LOCKED) X(MONOTONIC, UNLOCKED) X(MONOTONIC, USUAL_LARGE) \
	X(TSC, LOCKED) X(TSC, UNLOCKED) X(TSC, USUAL_COMPACT) X(PLUGIN, LOCKED) X(PLUGIN, UNLOCKED)
/* clang-format on */

EACH_RUN(DEFINE_RUNS)

const struct runs commit_runs[CLOCK_KIND_COUNT][RING_MANNER_COUNT] = {EACH_RUN(LIST_RUNS)};

void commit_filtered(struct lttng_ust_stage *stage, unsigned char *end,
		     const struct shortcut *shortcut, const void *caller)
{
	const struct payload payload = {payload_of(stage), end};

	if (filter_accepts(shortcut->filter, &payload))
		shortcut->run_accepted(stage, end, shortcut, caller);
	else
		rcu_leave(reader_of(&this_thread));
}

#define DEFINE_GATED(name, origin, size) \
	static void name(struct lttng_ust_stage *stage, unsigned char *end, \
			 const struct shortcut *shortcut, const void *caller) \
	{ \
		if (likely(gate_rejects_at(&shortcut->gate, origin, size))) \
			rcu_leave(reader_of(&this_thread)); \
		else \
			shortcut->run_past_gate(stage, end, shortcut, caller); \
	}

DEFINE_GATED(run_gated_4, payload_of(stage), 4)
DEFINE_GATED(run_gated_8, payload_of(stage), 8)
DEFINE_GATED(run_gated_4_from_end, end, 4)
DEFINE_GATED(run_gated_8_from_end, end, 8)

stage_function *const commit_gates[2][2] = {{run_gated_4, run_gated_8},
					    {run_gated_4_from_end, run_gated_8_from_end}};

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

HOT void lttng_ust_stage_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
				const struct lttng_ust_event *event, const void *caller)
{
	struct thread *thread = &this_thread;
	const struct lttng_ust_route *route;

	if (unlikely(stage->flags || !thread_is_fast())) {
		commit_slow(stage, cursor, event, caller);
		return;
	}
	rcu_enter(reader_of(thread));
	/* ORDER(route), acquire half. */
	route = __atomic_load_n(&event->route, __ATOMIC_ACQUIRE);
	if (likely(route))
		route->shortcut.run(stage, cursor, &route->shortcut, caller);
	else
		rcu_leave(reader_of(thread));
}

/* The rest is for payloads of one word. */

HOT void commit_word_staged(const struct shortcut *shortcut, uint64_t word, const void *caller,
			    struct thread *thread UNUSED)
{
	struct lttng_ust_stage stage;

	shortcut->run(&stage, stage_word(&stage, word, shortcut->word_size), shortcut, caller);
}

void commit_word_nowhere(const struct shortcut *shortcut UNUSED, uint64_t word UNUSED,
			 const void *caller UNUSED, struct thread *thread)
{
	rcu_leave(reader_of(thread));
}

HOT void commit_word_gated(const struct shortcut *shortcut, uint64_t word, const void *caller,
			   struct thread *thread)
{
	if (likely(gate_rejects(&shortcut->gate, word >> 8 * shortcut->gate.off)))
		rcu_leave(reader_of(thread));
	else
		shortcut->run_word_past_gate(shortcut, word, caller, thread);
}

static NOINLINE void commit_word_slow(const struct lttng_ust_event *event, uint64_t word,
				      const void *caller)
{
	size_t size = layout_fields_size(event->schema.fields, event->schema.field_count, false);
	struct lttng_ust_stage stage;

	commit_slow(&stage, stage_word(&stage, word, size), event, caller);
}

HOT void lttng_ust_commit_word(const struct lttng_ust_event *event, uint64_t word,
			       const void *caller)
{
	struct thread *thread = &this_thread;
	const struct shortcut *shortcut;

	if (unlikely(!thread_is_fast())) {
		/* Or GCC copies these aside for Arm before the test, and back after it. */
		__asm__("" : "+r"(event), "+r"(word), "+r"(caller));
		commit_word_slow(event, word, caller);
		return;
	}
	rcu_enter(reader_of(thread));
	/* ORDER(route), acquire half. An event that was ever enabled has a route. */
	shortcut = &__atomic_load_n(&event->route, __ATOMIC_ACQUIRE)->shortcut;
	PROCESSOR_JUMP_TARGET(shortcut->run_word)(shortcut, word, caller, thread);
}
