/* The link to daemons and to the recorder, as the rest of the tracer sees it. */
#ifndef LIBLTTNG_UST_CONTROL_H
#define LIBLTTNG_UST_CONTROL_H

#include <stddef.h>
#include <stdint.h>

struct notifier_sink;

/* From the library's constructor: reads the environment and registers. */
void control_start(void);

/*
 * New events exist: has owner_sync() run for each owner, and waits for that no longer than the
 * register timeout. Does nothing before control_start(). Called without the tracer's lock.
 */
void control_events_added(void);

/* Outside the tracer's lock. It waits for no daemon. */
void control_after_fork_in_child(void);

/* After daemon(), whose parent takes per-process buffers with it: waits as a start does. */
void control_await_registration(void);

/* Around calls that need a single-threaded process: ends our threads, and brings them back. */
void control_step_aside(void);
void control_resume(void);

#define NOTIFIER_MAX_CAPTURE_BYTES (4096 - 42)

/* Sends a notification, or counts an error. Async-signal-safe; never blocks; keeps errno. */
void notifier_send(struct notifier_sink *sink, uint64_t token, uint64_t error_idx,
		   const unsigned char *captures, size_t size);

#endif
