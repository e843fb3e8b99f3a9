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
	MARK_START = 64,  /* of a range */
	MARK_TAKEN = 128, /* its address is taken or stored */
	/* For return-slot.c: what it has found of a function, and where it has been. */
	MARK_READS_SLOT = 256,
	MARK_LEAVES_SLOT = 512,
	MARK_WALKED = 1024,
	MARK_FANNED_OUT = 2048,
};

enum range_fact {
	RANGE_STUDIED = 1,
	RANGE_OPAQUE = 2, /* its marks may be incomplete */
	RANGE_CALLS = 4,
	RANGE_COMPUTES_JUMPS = 8,
	RANGE_TAKES_LABELS = 16,
	RANGE_UNPROVEN = 32, /* a jump of its function may lead anywhere in it */
	RANGE_REACHES_OUT = 64,
	RANGE_IS_RESUMED = 128, /* it has code that only a stored or taken address leads to */
};

enum copying {
	COPYING_NONE,
	COPYING_POSSIBLE,
	COPYING_LIKELY,
	COPYING_BLOB,
};

struct arch_code {
	struct image image;
	uint64_t start; /* of the executable segments */
	uint64_t size;
	uint16_t *marks; /* enum mark, for each byte and for the end */
	struct code_range *ranges;
	uint8_t *facts; /* enum range_fact, for each range */
	size_t range_count;
	bool is_scanned;
	struct addresses stored_returns; /* stored addresses that follow a call */
	size_t stored_label_count;       /* all that are not the start of a range */
	uint64_t last_stretch;           /* the end of the last one that copied.c has judged */
	bool is_last_stretch_blob;
};

/* Marks what can come from afar, once. False when memory ran out. */
bool flow_scan(struct arch_code *code);

/* The first range that ends after `address`, and the one that holds it, or NULL. */
size_t flow_range_after(const struct arch_code *code, uint64_t address);
const struct code_range *flow_range_of(const struct arch_code *code, uint64_t address);

/* Completes the marks around `address`. Returns its range and that range's facts, or NULL. */
const struct code_range *flow_study(struct arch_code *code, uint64_t address, unsigned *facts);

static inline unsigned flow_marks(const struct arch_code *code, uint64_t address)
{
	return address - code->start <= code->size ? code->marks[address - code->start] : 0;
}

/* False outside the code. */
static inline bool flow_mark(struct arch_code *code, uint64_t address, unsigned marks)
{
	if (address - code->start > code->size)
		return false;
	code->marks[address - code->start] |= marks;
	return true;
}

static inline void flow_unmark(struct arch_code *code, uint64_t address, unsigned marks)
{
	code->marks[address - code->start] &= ~marks;
}

/* Of four or eight bytes. */
static inline int64_t flow_read_signed(const uint8_t *bytes, size_t size)
{
	int32_t narrow;
	int64_t wide;

	if (size == sizeof(narrow)) {
		memcpy(&narrow, bytes, sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, bytes, sizeof(wide));
	return wide;
}

/* Marks the labels of a decoded range's jump tables. False if a jump's table was not found. */
bool flow_prove_jumps(struct arch_code *code, const struct code_range *range);

/* Whether the program may run a copy of this range, which has been studied, or is NULL. */
enum copying flow_copying(struct arch_code *code, const struct code_range *range);

/* True when a branch to this function's start is a loop, and not a call to itself. */
bool flow_loops_to(const struct arch_code *code, uint64_t address);

/* True when this byte is never executed. */
bool flow_is_unused(const struct arch_code *code, uint64_t address);

#endif
