/* Reading the trace clock, and telling two clocks apart. Served by liblttng-ust-common. */
#ifndef COMMON_BASE_CLOCK_H
#define COMMON_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "common/base/processor.h"

enum clock_kind {
	CLOCK_KIND_MONOTONIC,
	CLOCK_KIND_TSC,
	CLOCK_KIND_PLUGIN,
	CLOCK_KIND_COUNT,
};

/* Each process measures the counter's frequency for itself, so that is in no fingerprint. */
#define CLOCK_FINGERPRINT_MONOTONIC 1
#define CLOCK_FINGERPRINT_TSC PROCESSOR_COUNTER_FINGERPRINT

/* Never freed. Only `gettime` may change, in a time namespace: see landmark.h. */
struct clock_source {
	enum clock_kind kind;
	/* CLOCK_KIND_MONOTONIC: the vDSO's entry point, which saves libc's wrapper. */
	int (*gettime)(clockid_t, struct timespec *);
	/* Valid for every kind. Keeps errno. */
	uint64_t (*read)(void);
	/* Equal in two processes when their time stamps may share a stream. */
	uint64_t fingerprint;
};

/* The one that this process chose. The first call loads the plugin, so it is not async-signal-safe.
 */
EXPORT const struct clock_source *lttng_ust_clock_source(void);

/* The clock of a channel with this fingerprint. NULL for a plugin that this process lacks. */
EXPORT const struct clock_source *lttng_ust_private_clock_of(uint64_t fingerprint);

/* For a caller that knows the kind at compile time. */
static ALWAYS_INLINE uint64_t clock_now_as(enum clock_kind kind, const struct clock_source *clock)
{
	if (kind == CLOCK_KIND_TSC)
		return processor_counter();
	if (likely(kind == CLOCK_KIND_MONOTONIC)) {
		struct timespec now;

		clock->gettime(CLOCK_MONOTONIC, &now);
		return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
	}
	return clock->read();
}

/* The counter, read only once all earlier instructions are done. 0 where there is none. */
static inline uint64_t clock_counter_in_order(void)
{
	processor_finish();
	return processor_counter();
}

static ALWAYS_INLINE uint64_t clock_now(const struct clock_source *clock)
{
	return clock_now_as(clock->kind, clock);
}

#endif
