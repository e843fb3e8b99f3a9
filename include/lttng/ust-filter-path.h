/*
 * How a filter names a field or a context. Programs include <lttng/ust-ctl-filter.h>.
 *
 * Contract: layouts that liblttng-ust-ctl exports.
 */
#ifndef LTTNG_UST_FILTER_PATH_H
#define LTTNG_UST_FILTER_PATH_H

#include <lttng/ust-schema.h>

#define LTTNG_UST_CTL_FILTER_MAX_LENGTH 65535 /* bytes of text */
#define LTTNG_UST_CTL_FILTER_MAX_DEPTH 100    /* parentheses and operators within each other */

enum lttng_ust_ctl_filter_scope {
	LTTNG_UST_CTL_FILTER_PAYLOAD,
	LTTNG_UST_CTL_FILTER_CONTEXT, /* $ctx.vpid: one step, named "vpid" */
	LTTNG_UST_CTL_FILTER_APP      /* $app.provider:name: one step, named "provider:name" */
};

struct lttng_ust_ctl_filter_step {
	const char *name; /* of a field or member; NULL selects the element at `index` */
	uint64_t index;
};

/* One use of a field or a context. */
struct lttng_ust_ctl_filter_path {
	const char *text; /* "path[0].x", "$ctx.vpid" */
	size_t column;
	enum lttng_ust_ctl_filter_scope scope;
	size_t step_count; /* the first step is always a name */
	const struct lttng_ust_ctl_filter_step *steps;
};

#endif
