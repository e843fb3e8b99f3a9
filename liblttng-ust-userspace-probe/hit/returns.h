/*
 * Catching returns without a stack of our own.
 *
 * Each pair of a function and a return address gets a slot and a stub, for good. The stub stands
 * in for the return address. Nothing is kept for a call in progress, so nothing needs repair after
 * an exception, longjmp, fork, a thread's exit or a switch of stacks.
 */
#ifndef PROBE_HIT_RETURNS_H
#define PROBE_HIT_RETURNS_H

#include "common/ring/layout.h"
#include "common/schema/bookkeeping.h"
#include "liblttng-ust-userspace-probe/patch/patch.h"

#define RETURN_COUNT 65536
#define RETURN_INDEX_BITS 17

/* A slot's key is its point's address, with this bit for calls whose entry a filter dropped. */
#define RETURN_DROPPED ((uintptr_t)1)

struct return_slot {
	uintptr_t body; /* what the stub calls */
	uintptr_t key;
	uintptr_t next;   /* where to return: after a tail call, into another stub */
	uintptr_t origin; /* the program's own return address, for unwinders */
};

#pragma GCC visibility push(hidden)
/* Slot 0 is never used. */
extern struct return_slot return_slots[RETURN_COUNT];
extern uint16_t return_index[1 << RETURN_INDEX_BITS];
/* How many calls in a row, each but the first a tail call, return through a slot's stub. */
extern uint16_t return_chains[RETURN_COUNT];
#pragma GCC visibility pop

static inline const struct point *returns_point(uintptr_t key)
{
	return (const struct point *)(key & ~RETURN_DROPPED);
}

/* The number of calls in progress that a call with this return address has replaced. */
static inline size_t returns_chain(uintptr_t address)
{
	size_t outer = arch_return_index(address);

	return unlikely(outer < RETURN_COUNT) ? return_chains[outer] : 0;
}

/* The value of PROBE_FRAME_FIELD for a call that finds `address` at this place on the stack. */
static inline uint64_t returns_frame(const uintptr_t *place, uintptr_t address)
{
	return (uintptr_t)place + returns_chain(address) * (PROBE_FRAME_ADDRESS_MASK + 1);
}

static inline size_t returns_hash(uintptr_t key, uintptr_t address)
{
	return (uint64_t)(address + key * 8) * UINT64_C(0x9e3779b97f4a7c15) >>
	       (64 - RETURN_INDEX_BITS);
}

static inline bool returns_match(size_t slot, uintptr_t key, uintptr_t address)
{
	return return_slots[slot].next == address && return_slots[slot].key == key;
}

/* The slot for this pair if one look finds it, or else 0. */
static inline size_t returns_find(uintptr_t key, uintptr_t address)
{
	/* ORDER(return-slot), acquire half. */
	size_t slot = __atomic_load_n(&return_index[returns_hash(key, address)], __ATOMIC_ACQUIRE);

	return likely(returns_match(slot, key, address)) ? slot : 0;
}

/* Finds or makes the slot, or gives 0 and the reason. It takes no lock. */
size_t returns_find_slow(uintptr_t key, uintptr_t address, enum ring_loss *loss);

#endif
