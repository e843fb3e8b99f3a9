/* The events that describe a process's memory map, not what the program does. */
#ifndef COMMON_SCHEMA_BOOKKEEPING_H
#define COMMON_SCHEMA_BOOKKEEPING_H

#include <stdbool.h>
#include <string.h>

#define STATEDUMP_PREFIX "lttng_ust_statedump:"
#define LIBRARIES_PREFIX "lttng_ust_lib:"

/* The events of `record --sched`. Only the second has a field. */
#define SCHED_PREFIX "lttng_ust_sched:"
#define SCHED_ON_CPU SCHED_PREFIX "on_cpu"
#define SCHED_OFF_CPU SCHED_PREFIX "off_cpu"
#define SCHED_PREEMPTED_FIELD "preempted"

/*
 * The last field of a probed call's entry and of its return. The two have the same value, and no
 * other call in progress has it. Its low bits are the place of the return address on the stack.
 */
#define PROBE_FRAME_FIELD "lttng_frame"
#define PROBE_FRAME_ADDRESS_MASK ((1ULL << 48) - 1)

static inline bool event_is_statedump(const char *name)
{
	return !strncmp(name, STATEDUMP_PREFIX, strlen(STATEDUMP_PREFIX));
}

static inline bool event_is_bookkeeping(const char *name)
{
	return event_is_statedump(name) ||
	       !strncmp(name, LIBRARIES_PREFIX, strlen(LIBRARIES_PREFIX));
}

#endif
