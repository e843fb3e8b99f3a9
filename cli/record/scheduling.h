/* --sched: the context switches of the traced threads, as events in streams of their own. */
#ifndef CLI_RECORD_SCHEDULING_H
#define CLI_RECORD_SCHEDULING_H

#include <sys/types.h>

#include "cli/record/inventory.h"

struct sched;

struct sched_totals {
	uint64_t recorded;
	uint64_t lost; /* in the kernel, or by the sink */
};

/*
 * Unless the options name processes, it covers the commands that the calling thread starts.
 * Prints the cause and returns NULL on failure.
 */
struct sched *sched_start(struct inventory *inventory, const struct trace_clock *clock,
			  size_t cpu_count);

/* Covers a running process too. Prints the cause on failure. */
bool sched_follow(struct sched *sched, pid_t pid);

/* What follows does nothing for a NULL `sched`. Any thread may call the first three. */

/* A process in another PID namespace has joined, so from now on IDs must be translated. */
void sched_expect_foreigners(struct sched *sched);

/* Gives the sink all that has happened so far. With --snapshot, nothing else does. */
void sched_flush(struct sched *sched);

struct sched_totals sched_totals(const struct sched *sched);

/* Ends the reports, and writes what is left. */
void sched_finish(struct sched *sched);
void sched_destroy(struct sched *sched);

#endif
