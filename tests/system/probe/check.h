/* What the programs of these tests share. */
#ifndef TESTS_PROBE_CHECK_H
#define TESTS_PROBE_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

#ifdef __clang__
#define PROBED __attribute__((noinline))
#else
#define PROBED __attribute__((noipa))
#endif

struct scenario {
	const char *name;
	void (*run)(void);
};

#define SCENARIO(name) \
	{ \
#name, run_##name \
	}

static inline int run_scenario(const struct scenario *scenario, const char *name)
{
	while (scenario->name && strcmp(scenario->name, name) != 0)
		scenario++;
	CHECK(scenario->name != NULL);
	scenario->run();
	return 0;
}

#endif
