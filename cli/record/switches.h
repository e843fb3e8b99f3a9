/* Context switches, as perf_event_open(2) reports them into a ring for each CPU. */
#ifndef CLI_RECORD_SWITCHES_H
#define CLI_RECORD_SWITCHES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum switch_kind {
	SWITCH_ON,
	SWITCH_ASLEEP,
	SWITCH_PREEMPTED,
	SWITCH_LOST, /* the ring was full before this time */
};

struct context_switch {
	enum switch_kind kind;
	uint64_t time_ns; /* of CLOCK_MONOTONIC */
	int32_t pid;
	int32_t tid;
	uint64_t lost_count;
};

struct switches;

/*
 * With `follows_commands`, they cover each program that this thread's children run from now on.
 * Prints the cause and returns NULL on failure.
 */
struct switches *switches_open(size_t cpu_count, bool follows_commands);

/* Adds a running process, and the threads and children that it starts. Prints the cause. */
bool switches_follow(struct switches *switches, pid_t pid);

/* It is readable when the ring is a quarter full. -1 for a CPU that has no ring. */
int switches_fd(const struct switches *switches, size_t cpu);

/* False when the ring is empty. */
bool switches_next(struct switches *switches, size_t cpu, struct context_switch *next);

/* Ends the reports. What the rings hold can still be read. */
void switches_stop(struct switches *switches);

/* All that a ring has lost, also since its last report. 0 before Linux 6.0, which cannot tell. */
uint64_t switches_lost_total(const struct switches *switches, size_t cpu);

void switches_close(struct switches *switches);

#endif
