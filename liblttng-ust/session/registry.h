/* The events that exist in this process. */
#ifndef LIBLTTNG_UST_SESSION_REGISTRY_H
#define LIBLTTNG_UST_SESSION_REGISTRY_H

#include <lttng/ust-event.h>

#include "common/base/compiler.h"

/* For events whose probes were compiled on LTTng-UST's headers. */
struct registry_adapter {
	/* What the probe takes as its first argument, in place of the event. */
	void *(*probe_data)(struct lttng_ust_event *event);
	/* Follows each change of event->state, under the tracer's lock. */
	void (*state_changed)(struct lttng_ust_event *event);
};

/* Sets the function to call, without the tracer's lock, once new events exist. */
void registry_watch(void (*added)(void));

/* With an adapter, the provider's probes are always called under the RCU read lock. */
int registry_add(struct lttng_ust_provider *provider, const struct registry_adapter *adapter);

#endif
