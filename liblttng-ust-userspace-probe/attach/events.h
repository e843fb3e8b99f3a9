/* The events that probes declare. They stay registered, since a thread may be emitting one. */
#ifndef PROBE_ATTACH_EVENTS_H
#define PROBE_ATTACH_EVENTS_H

#include <lttng/ust-event.h>

#include "binary/spec.h"

/* Finds or makes the event PROVIDER:NAME+SUFFIX. NULL when memory ran out. */
const struct lttng_ust_event *events_declare(const char *provider, const char *name,
					     const char *suffix, const struct probe_field *fields,
					     unsigned count);

/* The events made since the last call, for lttng_ust_provider_register(). NULL without any. */
struct lttng_ust_provider *events_take_batch(void);

#endif
