/* The command line of `lttng-ust record`. */
#ifndef CLI_RECORD_OPTIONS_H
#define CLI_RECORD_OPTIONS_H

#include <lttng/ust-ctl-filter.h>

#include "cli/base/words.h"
#include "cli/record/condition.h"
#include "cli/record/contexts.h"
#include "cli/record/probes.h"

/* What --strict takes for a failure. */
enum strictness {
	STRICT_MATCH = 1 << 0,
	STRICT_LOSS = 1 << 1,
};

struct options {
	const char *output; /* or NULL */
	const char *clock;  /* or NULL */
	char **command;     /* ends with NULL */
	pid_t *pids;        /* to attach to; `command` is then only a name */
	size_t pid_count;
	int64_t duration_ns; /* or 0 */
	bool with_children;
	struct words events; /* as typed */
	struct words exclusions;
	struct words implied_events; /* what --with, --probe and --sdt add to `events` */
	struct words preloads;       /* file names in the library folder */
	struct probe_request probes;
	struct contexts contexts;
	bool has_context_option;
	struct lttng_ust_ctl_filter *filter; /* or NULL */
	int loglevel;                        /* -1 for all */
	uint64_t subbuf_size;
	uint64_t subbuf_count;
	uint64_t max_size; /* or 0 */
	struct condition *triggers;
	size_t trigger_count;
	int64_t window_ns;
	bool live;
	bool wants_addresses; /* the state dump is needed to resolve them */
	bool sched;
	bool blocking;
	bool snapshot;
	bool quiet;
	bool force;
	unsigned int strict; /* a mask of enum strictness */
};

/* NULL after the help or a message, and `*status` is then the exit status. */
const struct options *record_options_parse(int argc, char **argv, int *status);

#endif
