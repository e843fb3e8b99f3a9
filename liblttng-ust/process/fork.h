/* The one list of what happens around fork(). */
#ifndef LIBLTTNG_UST_PROCESS_FORK_H
#define LIBLTTNG_UST_PROCESS_FORK_H

#include "common/base/compiler.h"

void fork_init(void);

/* The probe library's lock, which is taken before all of the tracer's and dropped in both. */
struct fork_guard {
	void (*take)(void);
	void (*drop)(void);
};

EXPORT void lttng_ust_private_guard_forks(const struct fork_guard *guard);

#endif
