/* The time for timeouts, which is never a trace's clock. */
#ifndef COMMON_BASE_MONOTONIC_H
#define COMMON_BASE_MONOTONIC_H

#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

static inline int64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static inline int64_t monotonic_ms(void)
{
	return monotonic_ns() / NS_PER_MS;
}

#endif
