/*
 * One part of a counter: a sealed file of 64-bit cells, whose size is its whole layout.
 * The daemon sums the parts, so a process may add to any one of them from every CPU.
 */
#ifndef COMMON_TRIGGER_COUNTER_H
#define COMMON_TRIGGER_COUNTER_H

#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* All zeros is a valid part with no cell. */
struct counter_part {
	uint64_t *cells;
	size_t count;
};

/* The descriptor stays the caller's. */
int counter_map(struct counter_part *part, int fd) MUST_CHECK;
void counter_unmap(struct counter_part *part);

/* Async-signal-safe. An index out of range is ignored. */
static inline void counter_increment(const struct counter_part *part, uint64_t idx)
{
	/* ORDER(cells), acquire half. */
	if (idx < __atomic_load_n(&part->count, __ATOMIC_ACQUIRE))
		__atomic_fetch_add(&part->cells[idx], 1, __ATOMIC_RELAXED);
}

#endif
