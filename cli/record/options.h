/* The command line of `lttng-ust record`. */
#ifndef CLI_RECORD_OPTIONS_H
#define CLI_RECORD_OPTIONS_H

#include <lttng/ust-ctl-filter.h>

#include "cli/record/contexts.h"
#include "cli/util.h"
#include "liblttng-ust-userspace-probe/lookup/request.h"

struct options {
	const char *output;  /* or NULL */
	const char *clock;   /* or NULL */
	char **command;      /* ends with NULL */
	struct words events; /* as typed, with ":*" after a provider's name */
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
	bool wants_addresses; /* the state dump is needed to resolve them */
	bool blocking;
	bool snapshot;
	bool quiet;
};

enum options_result {
	OPTIONS_RUN,
	OPTIONS_HELPED,
	OPTIONS_BAD, /* the cause is printed */
};

enum options_result options_parse(struct options *options, int argc, char **argv);

#endif
