/*
 * Catching returns without a stack of our own.
 *
 * Each pair of a function and a return address gets a slot and a stub, for good. The stub stands
 * in for the return address. Nothing is kept for a call in progress, so nothing needs repair after
 * an exception, longjmp, fork, a thread's exit or a switch of stacks.
 */
#ifndef PROBE_HIT_RETURNS_H
#define PROBE_HIT_RETURNS_H

#include "liblttng-ust-userspace-probe/patch/patch.h"

#define RETURN_COUNT 65536
#define RETURN_INDEX_BITS 17

struct return_slot {
	uintptr_t body; /* what the stub calls */
	const struct point *point;
	uintptr_t next;   /* where to return: after a tail call, into another stub */
	uintptr_t origin; /* the program's own return address, for unwinders */
};

/* Slot 0 is never used. */
extern struct return_slot return_slots[RETURN_COUNT] __attribute__((visibility("hidden")));
extern uint16_t return_index[1 << RETURN_INDEX_BITS] __attribute__((visibility("hidden")));

static inline size_t returns_hash(const struct point *point, uintptr_t address)
{
	return (uint64_t)(address + (uintptr_t)point * 8) * UINT64_C(0x9e3779b97f4a7c15) >>
	       (64 - RETURN_INDEX_BITS);
}

static inline bool returns_match(size_t slot, const struct point *point, uintptr_t address)
{
	return return_slots[slot].next == address && return_slots[slot].point == point;
}

size_t returns_find_slow(const struct point *point, uintptr_t address);

/* The slot for this pair, or 0 when none is left. It takes no lock and calls no library. */
static inline size_t returns_find(const struct point *point, uintptr_t address)
{
	/* ORDER(return-slot), acquire half. */
	size_t slot =
		__atomic_load_n(&return_index[returns_hash(point, address)], __ATOMIC_ACQUIRE);

	return likely(returns_match(slot, point, address)) ? slot
							   : returns_find_slow(point, address);
}

#endif
