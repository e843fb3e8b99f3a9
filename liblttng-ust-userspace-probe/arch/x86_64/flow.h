/*
 * Where control can arrive in an object's code. Addresses are the file's.
 *
 * A mark too many only rules out a way to patch. A mark too few would break the program.
 */
#ifndef PROBE_ARCH_X86_64_FLOW_H
#define PROBE_ARCH_X86_64_FLOW_H

#include "liblttng-ust-userspace-probe/patch/arch.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/decode.h"

enum mark {
	MARK_LOCAL = 1,   /* a direct branch of the same range leads here */
	MARK_FOREIGN = 2, /* something else does: another range, a table, a return, an exception */
	MARK_TARGET = MARK_LOCAL | MARK_FOREIGN,
	MARK_INSTRUCTION = 4,
	MARK_PADDING = 8, /* a byte of the filler after a jump or a return */
	MARK_FUNCTION = 16,
	MARK_SDT = 32,
};

enum range_fact {
	RANGE_STUDIED = 1,
	RANGE_OPAQUE = 2, /* its marks may be incomplete */
	RANGE_CALLS = 4,
	RANGE_COMPUTES_JUMPS = 8,
	RANGE_TAKES_LABELS = 16,
};

struct arch_code {
	struct image image;
	uint64_t start; /* of the executable segments */
	uint64_t size;
	uint8_t *marks; /* enum mark, for each byte */
	struct code_range *ranges;
	uint8_t *facts; /* enum range_fact, for each range */
	size_t range_count;
};

/* Completes the marks around `address`. Returns its range and that range's facts, or NULL. */
const struct code_range *flow_study(struct arch_code *code, uint64_t address, unsigned *facts);

static inline unsigned flow_marks(const struct arch_code *code, uint64_t address)
{
	return address - code->start < code->size ? code->marks[address - code->start] : 0;
}

/* True when a branch to this function's start is a loop, and not a call to itself. */
bool flow_loops_to(const struct arch_code *code, uint64_t address);

/* True when this byte is never executed. */
bool flow_is_unused(const struct arch_code *code, uint64_t address);

#endif
