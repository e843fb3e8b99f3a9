/* A filter's first comparison, in a form that the fast path can try without calling the filter. */
#ifndef LIBLTTNG_UST_EMIT_GATE_H
#define LIBLTTNG_UST_EMIT_GATE_H

#include <string.h>

#include "liblttng-ust/filter/program.h"

struct gate {
	struct range range; /* the filter rejects an integer outside it */
	ptrdiff_t off;      /* from the payload's start or, if negative, its end */
	bool is_whole_filter;
};

/* False if the filter does not begin that way. */
static inline bool gate_init(struct gate *gate, const struct filter *filter)
{
	const struct test *test = filter->entry;
	bool rejects_inside;

	if (test->kind != TEST_FIXED_RANGE || test->offset >= LTTNG_UST_STAGE_BYTES ||
	    test->offset < -LTTNG_UST_STAGE_HEADROOM || test->range.span == UINT64_MAX)
		return false;
	rejects_inside = test->next[true]->kind == TEST_REJECT;
	if (!rejects_inside && test->next[false]->kind != TEST_REJECT)
		return false;
	*gate = (struct gate){test->range, test->offset,
			      test->next[!rejects_inside]->kind == TEST_ACCEPT};
	gate->range.mask &= UINT64_MAX >> (64 - 8 * test->size);
	if (rejects_inside) {
		gate->range.low += gate->range.span + 1;
		gate->range.span = ~gate->range.span - 1;
	}
	return true;
}

static ALWAYS_INLINE bool gate_rejects(const struct gate *gate, uint64_t bits)
{
	return !range_holds(&gate->range, bits);
}

/* A load that is wider than the store before it stalls, so `size` is as small as will do. */
static ALWAYS_INLINE bool gate_rejects_at(const struct gate *gate, const unsigned char *origin,
					  size_t size)
{
	uint64_t bits = 0;

	memcpy(&bits, origin + gate->off, size);
	return gate_rejects(gate, bits);
}

#endif
