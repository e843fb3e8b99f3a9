/* Serving the calls of a probe that was compiled on LTTng-UST 2.13's headers. */
#ifndef LIBLTTNG_UST_EVENTS_COMPAT_PROBE_H
#define LIBLTTNG_UST_EVENTS_COMPAT_PROBE_H

#include <lttng/ust-event.h>
#include <lttng/ust-events.h>

#include "liblttng-ust/session/registry.h"

/* One event, as the tracer sees it and as its probe does. */
struct adapted_event {
	struct lttng_ust_event_recorder
		recorder; /* first, so that a probe's pointer finds the rest */
	struct lttng_ust_event_common common;
	struct lttng_ust_event event;
};

extern const struct registry_adapter probe_adapter;

/* Fills in the probe's side. */
void adapted_event_init(struct adapted_event *adapted);

#endif
