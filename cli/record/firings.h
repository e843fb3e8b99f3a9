/* What each --trigger has matched and caught, for the recorder's summary. */
#ifndef CLI_RECORD_FIRINGS_H
#define CLI_RECORD_FIRINGS_H

#include "cli/analysis/span.h"
#include "cli/record/condition.h"

#define FIRINGS_LISTED 10

struct firing {
	const char *name;
	const struct thread *thread;
	int64_t time_ns;
	int64_t duration_ns; /* or -1 for an event */
	bool lacks_end;      /* it had taken that long when it was last seen */
};

/* Set the condition, and leave the rest 0. */
struct firings {
	const struct condition *condition;
	uint64_t count;
	uint64_t unended_count;
	int64_t longest_ns; /* of the spans that it looked at */
	bool has_seen_span;
	struct firing listed[FIRINGS_LISTED]; /* the longest spans, or the first events */
	size_t listed_count;
};

bool condition_names_event(const struct condition *condition, const struct event_type *type);
bool condition_names_span(const struct condition *condition, const struct span_kind *kind);

void firings_add(struct firings *firings, struct firing firing);
void firings_list(const struct firings *firings);

/* False, after saying why, if the condition names nothing that was recorded. */
bool firings_check(const struct firings *firings, const struct span_kinds *kinds);

#endif
