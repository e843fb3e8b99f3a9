/* Choosing the clock that the recorder and its command share. */
#ifndef CLI_RECORD_CLOCK_H
#define CLI_RECORD_CLOCK_H

#include <stdbool.h>

#include <lttng/ust-clock.h>
#include <lttng/ust-ctl-metadata.h>

#include "cli/record/ticks.h"
#include "common/base/clock.h"

struct trace_clock {
	const struct lttng_trace_clock *calls; /* the clock of the trace */
	const struct clock_source *source;     /* the one that writers read */
	struct tick_map *ticks; /* leads from that to the first, or NULL if they are one */
	char uuid[LTTNG_UST_UUID_STR_LEN];
	uint64_t latest_time; /* of `source`: readers cannot convert what lies far beyond */
};

/*
 * Loads the clock that --clock names or, for NULL, that the environment does, and leaves it in
 * the environment for the command. With neither it is monotonic-fast, if the counter is
 * usable. Prints the cause on failure.
 */
bool clock_adopt(struct trace_clock *clock, const char *choice, const char *library_folder);

/* Fills in the clock's members, and ties it to the wall clock. */
void clock_describe(const struct trace_clock *clock, struct lttng_ust_ctl_metadata_info *info);

/* Says so if times are less exact than is promised. `last_time` is the latest in the trace. */
void clock_report(const struct trace_clock *clock, uint64_t doubtful_count, uint64_t last_time);

#endif
