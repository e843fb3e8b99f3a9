/* The tracer's locks, and how they get through fork(). */
#ifndef LIBLTTNG_UST_COMMON_LOCK_H
#define LIBLTTNG_UST_COMMON_LOCK_H

#include <pthread.h>
#include <stdbool.h>

#include "common/base/compiler.h"

/*
 * The tracer's lock, over all that is not on an event's path. fork() waits for its holder, so no
 * one holds it while waiting for a daemon, for a grace period or for the dynamic loader. It nests,
 * and its holder gets no signal and is not cancelled.
 */
EXPORT void lttng_ust_lock(void);
EXPORT void lttng_ust_unlock(void);

/* Whether a fork has left the holder behind. Nothing may then be registered or withdrawn. */
EXPORT bool lttng_ust_lock_is_orphaned(void);

/* How long one thread waits for another before it takes the two to be waiting for each other. */
struct patience {
	int asleep_ms; /* while the other sleeps */
	int total_ms;  /* in any case, since the other may be spinning */
};

/* A mutex that is free in a child of fork(), although fork() does not take it. See fork-lock.c. */
struct fork_lock {
	pthread_mutex_t mutex;
	struct patience patience; /* of fork(), with the holder */
	pthread_t holder;
	pid_t holder_tid; /* or 0 */
	bool is_torn;     /* in a child: the holder stayed behind, with its work half done */
};

#define FORK_LOCK_INIT(asleep_ms) \
	{ \
		.mutex = PTHREAD_MUTEX_INITIALIZER, .patience = {(asleep_ms), 5000 } \
	}

EXPORT void lttng_ust_private_fork_lock_take(struct fork_lock *lock);
EXPORT void lttng_ust_private_fork_lock_drop(struct fork_lock *lock);

/* For fork handlers, and they nest. The last two return true if they ended the outermost. */
EXPORT void lttng_ust_private_fork_begin(void);
EXPORT bool lttng_ust_private_fork_end_in_parent(void);
EXPORT bool lttng_ust_private_fork_end_in_child(void);

#endif
