/* What one --trigger waits for. */
#ifndef CLI_RECORD_CONDITION_H
#define CLI_RECORD_CONDITION_H

#include <stdbool.h>
#include <stdint.h>

#include <lttng/ust-ctl-filter.h>

#define MAX_CONDITIONS 64

struct condition {
	const char *text; /* as typed */
	char *name;       /* a pattern of events, or of spans, or "BEGIN,END[,KEY]" */
	bool is_span;
	int64_t least_ns;                    /* that a span must take */
	struct lttng_ust_ctl_filter *filter; /* that an event must pass, or NULL */
};

/* Reads "SPAN > TIME", "EVENT" or "EVENT if FILTER". On failure it says why. */
bool condition_parse(struct condition *condition, const char *text);

#endif
