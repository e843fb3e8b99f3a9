/*
 * Writes unwind tables for the code that we generate.
 *
 * Each instruction is described as a signal's frame that interrupted the original code at the
 * equivalent place. The original's own tables and handlers then do the rest.
 */
#ifndef PROBE_ARCH_X86_64_FRAMES_H
#define PROBE_ARCH_X86_64_FRAMES_H

#include "common/base/buffer.h"
#include "liblttng-ust-userspace-probe/patch/unwind.h"

/* Starts as zeros. */
struct frames {
	struct buffer rules;
	size_t off; /* of the last rule, in the code */
	uintptr_t place;
	int depth;
};

/* From `off` on, the program is as at `place`, with %rsp lower by `depth`. Offsets must rise. */
void frames_add(struct frames *frames, size_t off, uintptr_t place, int depth);

/* Gives the piece its table, and shows it to unwinders. Returns 0 or -ENOMEM. */
int frames_publish(struct frames *frames, struct unwind_piece piece) MUST_CHECK;

#endif
