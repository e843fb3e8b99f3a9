/*
 * A shortcut is all that the fast path reads to take an event to one channel. shortcut.c works it
 * out with the route, and commit.c follows it.
 */
#ifndef LIBLTTNG_UST_EMIT_SHORTCUT_H
#define LIBLTTNG_UST_EMIT_SHORTCUT_H

#include "common/ring/writer.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/emit/gate.h"

struct shortcut;

/* These are entered with the RCU read lock held, and release it. */
typedef void stage_function(struct lttng_ust_stage *stage, unsigned char *end,
			    const struct shortcut *shortcut, const void *caller);
typedef void word_function(const struct shortcut *shortcut, uint64_t word, const void *caller,
			   struct thread *thread);

struct shortcut {
	struct ring_fast fast; /* first, to spare a register */
	word_function *run_word;
	stage_function *run;
	const struct clock_source *clock;
	size_t word_size; /* of the payload, if that is fixed */

	/* It calls no plugin and no function of a filter, so lttng_ust_stage_try_commit() may. */
	bool is_self_contained;
	/* That of `fast` if the clock is the counter and there is no filter, or else LOCKED. */
	enum ring_manner counter_manner;
	const struct filter *filter;
	struct gate gate;
	stage_function *run_past_gate;
	stage_function *run_accepted;
	word_function *run_word_past_gate;

	const struct ring_writer *writer;
	uint32_t id;
};

/* Puts the contexts before the payload, and returns where they begin. */
static inline unsigned char *shortcut_add_contexts(const struct shortcut *shortcut,
						   unsigned char *payload)
{
	const volatile unsigned char *from = this_thread.strip + shortcut->fast.prefix_off;

	for (size_t i = shortcut->fast.prefix_size; i--;)
		*--payload = from[i];
	return payload;
}

/* What shortcut.c chooses from. */
struct runs {
	stage_function *run; /* NULL where a usual manner has none for this clock */
	word_function *run_word;
};

extern const struct runs commit_runs[CLOCK_KIND_COUNT][RING_MANNER_COUNT];
stage_function commit_generally, commit_to_each, commit_filtered;
extern stage_function *const commit_gates[2 /* is from the end */][2 /* has 8 bytes */];
word_function commit_word_staged, commit_word_gated, commit_word_nowhere;

#endif
