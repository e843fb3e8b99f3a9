/* All that the tracer derives from a marker's format, ahead of the first event. */
#ifndef LIBLTTNG_UST_MARKER_PLAN_H
#define LIBLTTNG_UST_MARKER_PLAN_H

#include "common/marker/format.h"

struct lttng_ust_marker_plan {
	struct marker_format format;
	/* Only integers, doubles and strings, taken in turn, that need no check for room. */
	bool plain;
	char *uri;
	struct lttng_ust_marker_plan *next;
};

/*
 * The plan for a format, or NULL with a static `*reason`. Plans are shared and never freed: a
 * thread may still be in a marker when exit() runs its module's destructor.
 */
const struct lttng_ust_marker_plan *marker_plan_get(const char *text, const char **reason);

#endif
