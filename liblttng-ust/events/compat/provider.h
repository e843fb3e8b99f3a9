/* Providers that were compiled on LTTng-UST's headers. */
#ifndef LIBLTTNG_UST_EVENTS_COMPAT_PROVIDER_H
#define LIBLTTNG_UST_EVENTS_COMPAT_PROVIDER_H

#include <lttng/ust-events.h>

/* lttng_ust_probe_register(), once the tracer has started. */
struct lttng_ust_registered_probe *compat_register(const struct lttng_ust_probe_desc *provider);

#endif
