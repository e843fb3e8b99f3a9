/* The way from an event that fires a trigger to a session daemon's pipe. */
#ifndef LIBLTTNG_UST_CONTROL_NOTIFIER_H
#define LIBLTTNG_UST_CONTROL_NOTIFIER_H

#include <pthread.h>
#include <stdbool.h>

#include "common/compiler.h"
#include "liblttng-ust/control/control.h"

/* One for each daemon, for the life of the process. */
struct notifier_sink {
	struct notifier_queue *queue;    /* NULL until the first notifier */
	struct notifier_counter *errors; /* the newest, then those that events may still use */
	/* Over the pipe, and the reading end of the queue. Events never take it. */
	pthread_mutex_t lock;
	int pipe_fd;
	bool is_congested;
};

#define NOTIFIER_SINK_INIT \
	{ \
		.lock = PTHREAD_MUTEX_INITIALIZER, .pipe_fd = -1 \
	}

/* Before a notifier is created. */
int notifier_prepare(struct notifier_sink *sink) MUST_CHECK;

/* Takes the descriptor, which may be -1. Without a pipe, notifications wait in the queue. */
void notifier_set_pipe(struct notifier_sink *sink, int fd);

/* The descriptor stays the caller's. */
int notifier_set_counter(struct notifier_sink *sink, int fd) MUST_CHECK;

/* Unmaps the counters of earlier connections, once their notifiers are destroyed. */
void notifier_collect(struct notifier_sink *sink);

/* Moves some of the queue to the pipe. Returns whether there is more to move at once. */
bool notifier_deliver(struct notifier_sink *sink);

/* Counts what is queued as errors. */
void notifier_discard(struct notifier_sink *sink);

bool notifier_is_empty(const struct notifier_sink *sink);
bool notifier_has_pipe(const struct notifier_sink *sink);

/* The parent has the pipe, and delivers what was queued. */
void notifier_after_fork_in_child(struct notifier_sink *sink);

#endif
