/*
 * Appending inside a restartable sequence. append_pinned() in write.c is the portable twin.
 *
 * The kernel restarts a sequence that is preempted, migrated or signalled, so on its CPU it runs
 * alone. Its last instruction swaps the tail, which is the commit. An attempt that fails leaves
 * only bytes past the tail and a spare note.
 *
 * A processor's sequences.h defines RING_RSEQ_SIGNATURE, and the ring_sequence_*() functions that
 * are described here.
 */
#ifndef COMMON_RING_RSEQ_H
#define COMMON_RING_RSEQ_H

#include <linux/rseq.h>

#include "common/base/processor.h"
#include "common/ring/ring.h"

/* What the slow path has worked out from the head or the tail. */
struct ring_append {
	uint64_t *word; /* one of the two; swapping it commits */
	uint64_t expected;
	uint64_t next;
	uint64_t *copy; /* receives `next` beforehand: the tail, if the event lends it the packet */
	struct ring_note note;
	struct ring_notes *notes;
	size_t spare_idx;
	unsigned char *to;
	const unsigned char *from;
	size_t size;
};

/*
 * The sequence that serves an event. The usual ones know its header, and have a prefix of 8 bytes.
 * On a processor with no unlocked commit, every one is atomic.
 */
enum ring_manner {
	RING_MANNER_LOCKED, /* its commit is atomic, which serves any ring */
	RING_MANNER_UNLOCKED,
	RING_MANNER_USUAL_COMPACT,
	RING_MANNER_USUAL_LARGE,
	RING_MANNER_COUNT,
};

/*
 * The inline path's private constants, for one event ID in one channel. An event is a short header,
 * a prefix, and a body. The prefix lies at `prefix_off` from a base that each write passes; a usual
 * one, at the base.
 */
struct ring_fast {
	struct ring_control **controls;
	uint32_t ring_count;
	enum ring_manner manner; /* the cheapest that will do */
	uint64_t packet_mask;    /* keeps a head's packet number, and every flag but the parity */
	uint64_t lane_mask;
	uint64_t data_off;
	uint64_t gap_limit; /* the short header holds a shorter time since the event before */
	uint64_t id_bits;   /* the header is time * time_scale | id_bits */
	uint64_t word_step; /* `step`, and the size of a body that is one word */
	uint64_t step;      /* what the header and the prefix add to the tail, and the parity */
	uint64_t last_word_off;
	uint64_t prefix_size;
	uint64_t time_scale;
	uint64_t header_size;
	uint64_t prefix_off;
	struct ring *rings;
};

/* A write may read RING_PREFIX_ROOM bytes of a prefix, whatever its size. */
#define RING_MAX_PREFIX_SIZE 33
#define RING_PREFIX_ROOM 48

/* The inline path writes less than this, besides the size of a body that is not a word. */
#define RING_FAST_SLACK 80

/* Whatever the tail holds, a body of this size stays in the page that follows the fast lane. */
#define RING_FAST_MAX_SIZE (RING_GUARD_SIZE - RING_FAST_SLACK)

typedef unsigned char ring_chunk __attribute__((vector_size(16), aligned(1), may_alias));

/*
 * ring_sequence_bytes() appends an event with a body of `size` bytes to the current CPU's ring. It
 * fails unless the packet is lent to the tail, the event fits, and `time` follows the last event's
 * by less than the gap limit. Its `manner` is that of `fast`, or an earlier one that is not usual.
 *
 * ring_sequence_word() does the same for a body that is the first bytes of a word.
 * ring_sequence_pair() takes two: the body starts with one, and its last 8 bytes are the other.
 *
 * ring_sequence_planned() applies a struct ring_append, if the thread is on `cpu` and the word is
 * as expected. Its commit is always atomic.
 */
#include PROCESSOR_SEQUENCES

/* For callers that serve every event with one piece of code. */
static ALWAYS_INLINE bool ring_sequence_any(const struct ring_fast *fast, struct rseq *rseq,
					    uint64_t time, const void *base,
					    const unsigned char *body, size_t size)
{
	if (likely(fast->manner != RING_MANNER_LOCKED))
		return ring_sequence_bytes(RING_MANNER_UNLOCKED, fast, rseq, time, base, body,
					   size);
	return ring_sequence_bytes(RING_MANNER_LOCKED, fast, rseq, time, base, body, size);
}

#endif
