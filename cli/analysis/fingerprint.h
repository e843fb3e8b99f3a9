/* Values as 64 bits, which are equal if the values are. An integer is its own fingerprint. */
#ifndef CLI_ANALYSIS_FINGERPRINT_H
#define CLI_ANALYSIS_FINGERPRINT_H

#include "cli/trace/shape.h"

uint64_t fingerprint_any(struct value value);

static inline uint64_t fingerprint(struct value value)
{
	return shape_is_integer(value.shape) ? (uint64_t)value_integer(value)
					     : fingerprint_any(value);
}

/* Spreads a change of any bit over all of them. */
static inline uint64_t scramble(uint64_t bits)
{
	bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
	bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
	return bits ^ bits >> 32;
}

#endif
