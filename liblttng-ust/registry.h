/* The events that exist in this process. */
#ifndef LIBLTTNG_UST_REGISTRY_H
#define LIBLTTNG_UST_REGISTRY_H

#include <lttng/ust-event.h>

#include "common/compiler.h"

/* For events whose probes were compiled on LTTng-UST's headers. */
struct registry_adapter {
	/* What the probe takes as its first argument, in place of the event. */
	void *(*probe_data)(struct lttng_ust_event *event);
	/* Follows each change of event->state, under the tracer's lock. */
	void (*state_changed)(struct lttng_ust_event *event);
};

/* lttng_ust_provider_register(), with probes that are always called under the RCU read lock. */
int registry_add_adapted(struct lttng_ust_provider *provider,
			 const struct registry_adapter *adapter);

#endif
