/* The listener as application threads call it: starting it, stopping it and waiting for it. */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_LIFECYCLE_H
#define LIBLTTNG_UST_CONTROL_LISTENER_LIFECYCLE_H

#include <linux/filter.h>

/* From the library's constructor: registers with the session daemons. */
void listener_start(void);

/*
 * New events exist: has owner_sync() run for each owner, and waits for that no longer than the
 * register timeout. Does nothing before listener_start(). Called without the tracer's lock.
 */
void listener_events_added(void);

/* Outside the tracer's lock. It waits for no daemon. */
void listener_after_fork_in_child(void);

/* After daemon(), whose parent takes per-process buffers with it: waits as a start does. */
void listener_await_registration(void);

/* Around calls that need a single-threaded process: ends our threads, and brings them back. */
void listener_step_aside(void);
void listener_resume(void);

/* Before a filter that binds every thread: ends ours for good, unless it lets them work. */
void listener_leave_if_killed_by(const struct sock_fprog *filter);

#endif
