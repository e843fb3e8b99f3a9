/* Following the objects that the loader maps: the lttng_ust_lib events. */
#ifndef LIBLTTNG_UST_EVENTS_STATEDUMP_LIBRARIES_H
#define LIBLTTNG_UST_EVENTS_STATEDUMP_LIBRARIES_H

#include "liblttng-ust/events/statedump/object.h"

/* Registers the events, and notes what is loaded already. */
void libraries_init(void);

/* Announces every loaded object through `events`, for a state dump. */
void libraries_dump(const struct object_events *events);

/*
 * The same from what the parent last saw, for a child of fork() while it has one thread. Another
 * thread may have left the loader's lock held.
 */
void libraries_dump_inherited(const struct object_events *events);

/* Records what was loaded and unloaded since the last call. `caller` is the `ip` context. */
EXPORT void lttng_ust_dl_update(void *caller);

void libraries_after_fork_in_child(void);

#endif
