/*
 * Keeping the monotonic trace clock of a process level with its daemon's, whatever time namespace
 * either is in. Served by liblttng-ust-common.
 *
 * A namespace shifts CLOCK_MONOTONIC but not the wall clock. So two readings of both, one from each
 * side of a message, a fork() or a setns(), give the shift with no system call and no /proc.
 */
#ifndef COMMON_BASE_LANDMARK_H
#define COMMON_BASE_LANDMARK_H

#include "common/base/clock.h"

/* Both clocks at one tick. Zeros stand for none. It crosses the wire. */
struct landmark {
	uint64_t monotonic_ns, wall_ns;
};

/* None for a clock of another kind, which no namespace shifts. */
EXPORT struct landmark lttng_ust_private_landmark_of(const struct clock_source *clock);

/* For after a change of namespace. None, at no cost, until this process has followed one. */
EXPORT struct landmark lttng_ust_private_landmark_before_move(void);

/* Makes the monotonic trace clock continue the one that was read a moment ago. */
EXPORT void lttng_ust_private_landmark_follow(struct landmark earlier);

#endif
