/* Where a notifier group's notifications go: memory that the daemon reads. */
#ifndef LIBLTTNG_UST_EMIT_NOTIFY_H
#define LIBLTTNG_UST_EMIT_NOTIFY_H

#include <stdint.h>

#include "common/base/compiler.h"

struct notifier_sink;

struct notifier {
	struct notifier_sink *sink;
	uint64_t token;
	uint64_t error_idx;
};

/* Sends a notification, or counts an error. Async-signal-safe; never blocks; keeps errno. */
void notifier_send(const struct notifier *notifier, const unsigned char *captures, size_t size);

/* A list of sinks is changed under the tracer's lock, so that a child inherits it whole. */
int sink_create(struct notifier_sink **list, struct notifier_sink **sink) MUST_CHECK;

/* These map the descriptor, which stays the caller's. */
int sink_set_queue(struct notifier_sink *sink, int fd) MUST_CHECK;
int sink_set_counter(struct notifier_sink *sink, int fd) MUST_CHECK;

/* Once its notifiers are destroyed. */
void sink_destroy(struct notifier_sink **list, struct notifier_sink *sink);

/* Marks the sinks as those of a connection that has ended. */
void sinks_retire(struct notifier_sink *list);

/* Destroys the retired sinks, once their notifiers are. */
void sinks_collect(struct notifier_sink **list);

#endif
