/* The provider, and a `main` that runs the scenario named by its first argument. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "core-tp.h"
#include "tests/support/check.h"

static inline void reap(pid_t child)
{
	int status = -1;

	CHECK(child > 0 && waitpid(child, &status, __WALL) == child && status == 0);
}

struct scenario {
	const char *name;
	void (*run)(char **args);
};

static inline int run_scenario(const struct scenario *scenario, char **argv)
{
	while (scenario->name && strcmp(scenario->name, argv[1]) != 0)
		scenario++;
	CHECK(scenario->run != NULL);
	scenario->run(argv + 2);
	return 0;
}

static inline long number(const char *text)
{
	return strtol(text, NULL, 0);
}
