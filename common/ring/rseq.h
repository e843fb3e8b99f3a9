/*
 * Appending inside a restartable sequence. append_pinned() in write.c is the portable twin.
 *
 * The kernel restarts a sequence that is preempted, migrated or signalled, so on its CPU it runs
 * alone. Its last instruction swaps the tail, which is the commit. An attempt that fails leaves
 * only bytes past the tail and a spare note.
 *
 * A processor's header defines RING_HAS_RSEQ, RING_HAS_UNLOCKED_COMMIT, RING_RSEQ_SIGNATURE, and
 * the three ring_sequence_*() functions that are described here.
 */
#ifndef COMMON_RING_RSEQ_H
#define COMMON_RING_RSEQ_H

#include <linux/rseq.h>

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

/* The short header that an ID takes. */
enum ring_form {
	RING_FORM_COMPACT,
	RING_FORM_LARGE,
	RING_FORM_HEARTBEAT,
	RING_FORM_COUNT,
};

/* The inline path's private constants, for one event ID in one channel. */
struct ring_fast {
	struct ring_control **controls;
	uint32_t ring_count;
	uint64_t packet_mask; /* keeps a head's packet number, and every flag but the parity */
	uint64_t lane_mask;
	uint64_t data_off;
	uint64_t gap_limit;   /* the short header holds a shorter time since the event before */
	uint64_t id_bits;     /* the header is time * time_scale | id_bits */
	uint64_t step;        /* what the header adds to the tail, with the change of parity */
	uint64_t prefix_size; /* these two are for ring_sequence_word() */
	uint64_t word_step;   /* `step`, and the sizes of the prefix and the word */
	uint64_t time_scale;
	uint64_t header_size;
	struct ring *rings;
	enum ring_form form;
	bool is_unlocked; /* the commit may do without the bus lock */
};

/* The inline path writes less than this past the size that it is given. */
#define RING_FAST_SLACK 48

/* Whatever the tail holds, an event of this size stays in the page that follows the fast lane. */
#define RING_FAST_MAX_SIZE (RING_GUARD_SIZE - RING_FAST_SLACK)

/* Bytes that go between a header and a word. */
typedef unsigned char ring_prefix __attribute__((vector_size(16), aligned(1), may_alias));

/*
 * ring_sequence_bytes() appends a short header and `size` bytes to the current CPU's ring. It
 * fails unless the packet is lent to the tail, the event fits, and `time` follows the last event's
 * by less than the gap limit.
 *
 * ring_sequence_word() does the same for the first bytes of a prefix and of a word, as many
 * as ring_fast_set_word() was told. It needs `is_unlocked`.
 *
 * ring_sequence_planned() applies a struct ring_append, if the thread is on `cpu` and the word is
 * as expected. Its commit is always atomic.
 */
#ifdef __x86_64__

#include "common/ring/rseq-x86_64.h"

#else

#define RING_HAS_RSEQ 0
#define RING_HAS_UNLOCKED_COMMIT 0
#define RING_RSEQ_SIGNATURE 0
#define ring_sequence_bytes(fast, is_unlocked, rseq, time, body, size) false
#define ring_sequence_word(fast, form, rseq, time, prefix, word) false
#define ring_sequence_planned(cpu, rseq, append) RING_STEP_ABORTED

#endif

#endif
