/*
 * Appending inside a restartable sequence. append_pinned() in write.c is the portable twin.
 *
 * The kernel restarts a sequence that is preempted, migrated or signalled, so on its CPU it runs
 * alone. Its last instruction swaps the head, which is the commit; the `lock` prefix is there for
 * closers on other CPUs. An attempt that fails leaves only bytes past the head and a spare note.
 */
#ifndef COMMON_RING_RSEQ_H
#define COMMON_RING_RSEQ_H

#include <linux/rseq.h>

#include "common/ring/ring.h"

/* What a writer has worked out from the head, for the slow path to apply. */
struct ring_append {
	uint64_t head;
	uint64_t next_head;
	struct ring_note note;
	struct ring_note *spare_note;
	unsigned char *to;
	const unsigned char *from;
	size_t size;
};

/* The inline path's private constants. */
struct ring_fast {
	uint64_t fit_mask;  /* keeps the head's fill and every flag but the parity */
	uint64_t fit_limit; /* leaves room for the header, and for copying too much */
	uint64_t lane_mask;
	uint64_t data_off;
	uint32_t ring_count;
	struct ring_control **controls;
};

/* The inline copy writes less than this past the event. */
#define RING_FAST_OVERRUN 32
#define RING_FAST_HEADER_SIZE 8

#ifdef __x86_64__

#include "common/ring/rseq-x86_64.h"
#else

#define RING_HAS_RSEQ 0

#endif

/* Applies `append` if the thread is on the ring's CPU and the head has not moved. */
enum ring_step ring_rseq_append(const struct ring *ring, struct rseq *rseq,
				const struct ring_append *append);

#endif
