/*
 * The tracer's lock, over all that is not on an event's path. fork() takes it, so no one holds it
 * while waiting for a daemon, for a grace period or for the dynamic loader. It nests, and its
 * holder gets no signal and is not cancelled.
 */
#ifndef LIBLTTNG_UST_COMMON_LOCK_H
#define LIBLTTNG_UST_COMMON_LOCK_H

#include <stdbool.h>

#include "common/base/compiler.h"

EXPORT void lttng_ust_lock(void);
EXPORT void lttng_ust_unlock(void);

/* Whether a fork that ran no handlers has left the holder behind. Destructors must then do nothing.
 */
EXPORT bool lttng_ust_lock_is_orphaned(void);

#endif
