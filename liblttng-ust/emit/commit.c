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

static NOINLINE void write_slow(unsigned char *body, size_t size, const struct shortcut *shortcut,
				uint64_t time)
{
	struct rseq *rseq = this_thread.rseq;

	if (!ring_try_pinned(&shortcut->fast, rseq, time, body, size))
		ring_write(shortcut->writer, rseq, shortcut->clock, shortcut->id, body, size, -1);
	rcu_leave(reader_of(&this_thread));
}

static ALWAYS_INLINE void run_as(enum clock_kind kind, bool is_unlocked,
				 struct lttng_ust_stage *stage, const unsigned char *end,
				 const struct shortcut *shortcut)
{
	unsigned char *body = shortcut_add_contexts(shortcut, &this_thread, payload_of(stage));
	size_t size = (size_t)(end - body);
	uint64_t time = clock_now_as(kind, shortcut->clock);

	if (likely(ring_sequence_bytes(&shortcut->fast, is_unlocked, this_thread.rseq, time, body,
				       size)))
		rcu_leave(reader_of(&this_thread));
	else
		write_slow(body, size, shortcut, time);
}

#define DEFINE_RUN(name, kind, is_unlocked) \
	static HOT void name(struct lttng_ust_stage *stage, unsigned char *end, \
			     const struct shortcut *shortcut, const void *caller UNUSED) \
	{ \
		run_as(CLOCK_KIND_##kind, is_unlocked, stage, end, shortcut); \
	}

DEFINE_RUN(run_monotonic_locked, MONOTONIC, false)
DEFINE_RUN(run_monotonic, MONOTONIC, true)
DEFINE_RUN(run_counter_locked, TSC, false)
DEFINE_RUN(run_counter, TSC, true)
DEFINE_RUN(run_plugin_locked, PLUGIN, false)
DEFINE_RUN(run_plugin, PLUGIN, true)

stage_function *const commit_runs[CLOCK_KIND_COUNT][2] = {
	[CLOCK_KIND_MONOTONIC] = {run_monotonic_locked, run_monotonic},
	[CLOCK_KIND_TSC] = {run_counter_locked, run_counter},
	[CLOCK_KIND_PLUGIN] = {run_plugin_locked, run_plugin},
};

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

static ALWAYS_INLINE unsigned char *stage_word(struct lttng_ust_stage *stage, uint64_t word,
					       size_t size)
{
	memcpy(lttng_ust_stage_begin(stage, 0), &word, sizeof(word));
	return payload_of(stage) + size;
}

HOT void commit_word_staged(const struct shortcut *shortcut, uint64_t word, const void *caller,
			    struct thread *thread UNUSED, struct rcu_reader *reader UNUSED)
{
	struct lttng_ust_stage stage;

	shortcut->run(&stage, stage_word(&stage, word, shortcut->word_size), shortcut, caller);
}

void commit_word_nowhere(const struct shortcut *shortcut UNUSED, uint64_t word UNUSED,
			 const void *caller UNUSED, struct thread *thread UNUSED,
			 struct rcu_reader *reader)
{
	rcu_leave(reader);
}

HOT void commit_word_gated(const struct shortcut *shortcut, uint64_t word, const void *caller,
			   struct thread *thread, struct rcu_reader *reader)
{
	if (likely(gate_rejects(&shortcut->gate, word >> 8 * shortcut->gate.off)))
		rcu_leave(reader);
	else
		shortcut->run_word_past_gate(shortcut, word, caller, thread, reader);
}

static NOINLINE void write_word_slow(const struct shortcut *shortcut, uint64_t word, uint64_t time)
{
	struct lttng_ust_stage stage;
	const unsigned char *end = stage_word(&stage, word, shortcut->word_size);
	unsigned char *body = shortcut_add_contexts(shortcut, &this_thread, payload_of(&stage));

	write_slow(body, (size_t)(end - body), shortcut, time);
}

#define DEFINE_WORD_RUN(kind, form) \
	static HOT void run_word_##kind##_##form(const struct shortcut *shortcut, uint64_t word, \
						 const void *caller UNUSED, struct thread *thread, \
						 struct rcu_reader *reader) \
	{ \
		uint64_t time = clock_now_as(CLOCK_KIND_##kind, shortcut->clock); \
		ring_prefix prefix = *thread_bytes(thread, offsetof(struct thread, identity)); \
\
		if (likely(ring_sequence_word(&shortcut->fast, RING_FORM_##form, thread->rseq, \
					      time, prefix, word))) \
			rcu_leave(reader); \
		else \
			write_word_slow(shortcut, word, time); \
	}
#define LIST_WORD_RUN(kind, form) [CLOCK_KIND_##kind][RING_FORM_##form] = run_word_##kind##_##form,

/* clang-format off */
#define EACH_FORM(X, kind) X(kind, COMPACT) X(kind, LARGE) X(kind, HEARTBEAT)
#define EACH_WORD_RUN(X) EACH_FORM(X, MONOTONIC) EACH_FORM(X, TSC)
/* clang-format on */

EACH_WORD_RUN(DEFINE_WORD_RUN)

word_function *const commit_word_runs[CLOCK_KIND_COUNT][RING_FORM_COUNT] = {
	EACH_WORD_RUN(LIST_WORD_RUN)};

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
	struct rcu_reader *reader;

	if (unlikely(!thread_is_fast())) {
		commit_word_slow(event, word, caller);
		return;
	}
	reader = reader_of(thread);
	rcu_enter(reader);
	/* ORDER(route), acquire half. An event that was ever enabled has a route. */
	shortcut = &__atomic_load_n(&event->route, __ATOMIC_ACQUIRE)->shortcut;
	shortcut->run_word(shortcut, word, caller, thread, reader);
}
