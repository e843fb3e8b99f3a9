/*
 * The tracer's lock, over all that is not on an event's path. fork() takes it, so no one holds it
 * while waiting for a daemon, for a grace period or for the dynamic loader. It nests, and its
 * holder gets no signal and is not cancelled.
 */
#ifndef LIBLTTNG_UST_COMMON_LOCK_H
#define LIBLTTNG_UST_COMMON_LOCK_H

#include "common/compiler.h"

EXPORT void lttng_ust_lock(void);
EXPORT void lttng_ust_unlock(void);

#endif
