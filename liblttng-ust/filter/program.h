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
	TEST_FIXED_RANGE, /* an integer at a constant offset against a literal */
	TEST_RANGE,       /* any other integer against a literal */
	TEST_STRING,      /* whether a string field equals a literal, or starts with it */
	TEST_GENERAL,     /* whatever else: a run of the expression's nodes */
};

/* Holds x if ((x & mask) ^ sign) - low <= span, modulo 2^64. `sign` extends a narrow x. */
struct range {
	uint64_t mask;
	uint64_t sign;
	uint64_t low;
	uint64_t span;
};

struct test {
	enum test_kind kind;
	union {
		uint32_t offset;    /* TEST_FIXED_RANGE */
		uint32_t path_idx;  /* TEST_RANGE, TEST_STRING */
		uint32_t last_node; /* TEST_GENERAL */
	};
	union {
		struct range range;
		struct value literal; /* its length counts the NUL, unless it is a prefix */
	};
	const struct test *next[2]; /* if false, if true */
};

struct filter {
	const struct test *entry;
	size_t min_size; /* of a payload that holds what each TEST_FIXED_RANGE reads */
	struct test *tests;
	struct source *sources; /* one for each path */
	struct expression expression;
};

#endif
