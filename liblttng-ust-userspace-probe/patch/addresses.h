/* A set of addresses: filled, then sorted, then searched. It starts as zeros. */
#ifndef PROBE_PATCH_ADDRESSES_H
#define PROBE_PATCH_ADDRESSES_H

#include <stdint.h>

#include "common/base/array.h"

struct addresses {
	uint64_t *items;
	size_t count;
};

/* False when memory ran out. */
static inline bool addresses_add(struct addresses *addresses, uint64_t address)
{
	if (!ARRAY_GROW(addresses->items, addresses->count))
		return false;
	addresses->items[addresses->count++] = address;
	return true;
}

static inline int addresses_compare(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static inline void addresses_sort(struct addresses *addresses)
{
	if (addresses->count)
		qsort(addresses->items, addresses->count, sizeof(uint64_t), addresses_compare);
}

static inline bool addresses_hold(const struct addresses *addresses, uint64_t address)
{
	return addresses->count && bsearch(&address, addresses->items, addresses->count,
					   sizeof(uint64_t), addresses_compare);
}

#endif
