/* All that the tracer derives from a marker's format, ahead of the first event. */
#ifndef LIBLTTNG_UST_EVENTS_MARKER_PLAN_H
#define LIBLTTNG_UST_EVENTS_MARKER_PLAN_H

#include "common/marker/format.h"

/* What x86-64 passes in registers after the site and the format: four integers, eight doubles. */
#define MARKER_REGISTER_ARGS 12

struct marker_register {
	uint8_t saved_off; /* in the area where a variadic function saves its registers */
	uint8_t size;      /* 0 for a string */
};

struct lttng_ust_marker_plan {
	/* If not 0, a plain plan whose arguments are all here, so that va_arg() can be spared. */
	uint8_t register_count;
	struct marker_register registers[MARKER_REGISTER_ARGS];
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
