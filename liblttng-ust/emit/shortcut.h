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

/* The thread's identity gives two integers of 4 bytes, one of 8, and a name that takes two. */
#define SHORTCUT_MAX_PIECES 5

struct shortcut;

/* These are entered with the RCU read lock held, and release it. */
typedef void stage_function(struct lttng_ust_stage *stage, unsigned char *end,
			    const struct shortcut *shortcut, const void *caller);
typedef void word_function(const struct shortcut *shortcut, uint64_t word, const void *caller,
			   struct thread *thread, struct rcu_reader *reader);

/* A copy of 16 bytes that ends with some contexts. What comes before them is written over later. */
struct piece {
	int32_t thread_off;
	int32_t payload_off;
};

struct shortcut {
	struct ring_fast fast; /* first, to spare a register */
	word_function *run_word;
	stage_function *run;
	const struct clock_source *clock;
	size_t contexts_size;
	size_t piece_count; /* at least 1; the last contexts come first */
	struct piece pieces[SHORTCUT_MAX_PIECES];
	size_t word_size; /* of the payload, if that is fixed */

	/* It calls no plugin and no function of a filter, so lttng_ust_stage_try_commit() may. */
	bool is_self_contained;
	const struct filter *filter;
	struct gate gate;
	stage_function *run_past_gate;
	stage_function *run_accepted;
	word_function *run_word_past_gate;

	const struct ring_writer *writer;
	uint32_t id;
};

static ALWAYS_INLINE const ring_prefix *thread_bytes(const struct thread *thread, int32_t off)
{
	return (const ring_prefix *)((const char *)thread + off);
}

/* Puts the contexts before the payload, and returns where they begin. */
static ALWAYS_INLINE unsigned char *shortcut_add_contexts(const struct shortcut *shortcut,
							  struct thread *thread,
							  unsigned char *payload)
{
	const struct piece *piece = shortcut->pieces;
	size_t left = shortcut->piece_count;

	do
		*(ring_prefix *)(payload + piece->payload_off) =
			*thread_bytes(thread, piece->thread_off);
	while (piece++, unlikely(--left));
	return payload - shortcut->contexts_size;
}

/* What shortcut.c chooses from. */
extern stage_function *const commit_runs[CLOCK_KIND_COUNT][2 /* is_unlocked */];
extern word_function *const commit_word_runs[CLOCK_KIND_COUNT][RING_FORM_COUNT];
stage_function commit_generally, commit_to_each, commit_filtered;
extern stage_function *const commit_gates[2 /* is from the end */][2 /* has 8 bytes */];
word_function commit_word_staged, commit_word_gated, commit_word_nowhere;

#endif
