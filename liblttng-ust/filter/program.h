/*
 * A linked filter: tests that each name the test to take next, so that &&, || and ! cost nothing.
 * `id > 3 && !(name == "a*")` becomes:
 *
 *     id in [4, max]? --yes--> name starts with "a"? --no--> accept
 *           | no                      | yes
 *           +--------> reject <-------+
 */
#ifndef LIBLTTNG_UST_FILTER_PROGRAM_H
#define LIBLTTNG_UST_FILTER_PROGRAM_H

#include "liblttng-ust/filter/filter.h"
#include "liblttng-ust/filter/source.h"

enum test_kind {
	TEST_REJECT,
	TEST_ACCEPT,
	/* A field or a context against a literal. */
	TEST_FIXED_RANGE,   /* an integer at a constant offset from either end */
	TEST_RANGE,         /* an integer elsewhere in the payload */
	TEST_CONTEXT_RANGE, /* an integer context */
	TEST_DOUBLE,        /* a floating-point field */
	TEST_STRING,        /* whether a string field equals the literal, or starts with it */
	/* The rest are left to the expression's nodes. */
	TEST_COMPARISON, /* any two of fields, contexts and literals */
	TEST_GENERAL,
};

/* Holds x if ((x & mask) ^ sign) - low <= span, modulo 2^64. `sign` extends a narrow x. */
struct range {
	uint64_t mask;
	uint64_t sign;
	uint64_t low;
	uint64_t span;
};

struct test {
	uint8_t kind; /* enum test_kind */
	uint8_t size; /* of the field */
	union {
		int32_t offset;     /* TEST_FIXED_RANGE: from the payload's end if negative */
		uint32_t last_node; /* TEST_COMPARISON, TEST_GENERAL */
	};
	const struct test *next[2]; /* if false, if true */
	union {
		struct range range;
		struct {
			double bound;
			unsigned int relations; /* to the bound, that make it true */
		};
		struct value literal; /* its length counts the NUL, unless it is a prefix */
	};
	const struct source *source;
};

struct filter {
	const struct test *entry;
	size_t min_size; /* of a payload that holds what each TEST_FIXED_RANGE reads */
	bool has_only_fixed_ranges;
	struct test *tests;
	struct source *sources; /* one for each path */
	struct expression expression;
};

static ALWAYS_INLINE bool range_holds(const struct range *range, uint64_t bits)
{
	return ((bits & range->mask) ^ range->sign) - range->low <= range->span;
}

static ALWAYS_INLINE bool run_fixed_range(const struct test *test, const struct payload *payload)
{
	const unsigned char *origin = test->offset < 0 ? payload->end : payload->start;

	return range_holds(&test->range, read_unsigned(origin + test->offset, test->size));
}

/* Takes the tests at the start that need no call, and returns the one that they lead to. */
static ALWAYS_INLINE const struct test *run_fixed_ranges(const struct filter *filter,
							 const struct payload *payload)
{
	const struct test *test = filter->entry;

	if (unlikely((size_t)(payload->end - payload->start) < filter->min_size))
		return &filter->tests[TEST_REJECT];
	while (test->kind == TEST_FIXED_RANGE)
		test = test->next[run_fixed_range(test, payload)];
	return test;
}

#endif
