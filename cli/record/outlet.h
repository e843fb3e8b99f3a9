/* The sinks that the options ask for, in a row: the triggers, the live view, and the trace. */
#ifndef CLI_RECORD_OUTLET_H
#define CLI_RECORD_OUTLET_H

#include "cli/record/live.h"
#include "cli/record/trace.h"
#include "cli/record/trigger.h"

struct outlet {
	struct sink *sink; /* the first */
	const struct options *options;
	struct trigger *trigger; /* or NULL */
	struct live *live;       /* or NULL */
	bool has_trace;
	struct trace trace;
};

/* Call it once signals are blocked. Prints the cause on failure. */
bool outlet_open(struct outlet *outlet, const struct options *options);

/* After the last packet. It amends the totals by what the sinks have left out or lost. */
void outlet_close(struct outlet *outlet, int signal_fd, bool has_uncounted, struct totals *totals);

/* Says what they have left out. False if a trigger named nothing that was recorded. */
bool outlet_report(const struct outlet *outlet);

/* For a recording that never began. */
void outlet_remove(struct outlet *outlet);

#endif
