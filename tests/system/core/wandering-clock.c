/*
 * Preloaded into the recorder and its command: CLOCK_MONOTONIC runs 250 ppm fast and 250 ppm slow
 * by turns. With JUMP_AT, it also leaps a second ahead at that true time.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define SECOND 1000000000
#define TURN 37000000

static int (*true_gettime)(clockid_t, struct timespec *);
static int64_t jump_at = INT64_MAX;

static __attribute__((constructor)) void start(void)
{
	const char *jump = getenv("JUMP_AT");

	true_gettime = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
	if (jump)
		jump_at = strtoll(jump, NULL, 10);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	int64_t ns;

	if (!true_gettime)
		start();
	if (true_gettime(clock, now))
		return -1;
	if (clock != CLOCK_MONOTONIC)
		return 0;
	ns = now->tv_sec * SECOND + now->tv_nsec;
	ns += llabs(ns % (2 * TURN) - TURN) / 4000 + (ns >= jump_at ? SECOND : 0);
	*now = (struct timespec){ns / SECOND, ns % SECOND};
	return 0;
}
