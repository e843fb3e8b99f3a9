/* Clocks and arguments for the timed programs. */
#ifndef TIMING_H
#define TIMING_H

#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define BENCH_TEXT "/api/v1/users"

static inline int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int number(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

#endif
