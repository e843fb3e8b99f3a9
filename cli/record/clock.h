/* Choosing the clock that the recorder and its command share. */
#ifndef CLI_RECORD_CLOCK_H
#define CLI_RECORD_CLOCK_H

#include <stdbool.h>

#include <lttng/ust-clock.h>
#include <lttng/ust-ctl-metadata.h>

struct trace_clock {
	const struct lttng_trace_clock *calls;
	char uuid[LTTNG_UST_UUID_STR_LEN];
	uint64_t latest_time; /* readers cannot convert what lies far beyond */
};

/*
 * Loads the clock that --clock names or, for NULL, that the environment does, and leaves it in
 * the environment for the command. With neither, `prefers_tsc` picks the counter if it is
 * usable. Prints the cause on failure.
 */
bool clock_adopt(struct trace_clock *clock, const char *choice, bool prefers_tsc,
		 const char *library_folder);

/* Fills in the clock's members, and ties it to the wall clock. */
void clock_describe(const struct trace_clock *clock, struct lttng_ust_ctl_metadata_info *info);

#endif
