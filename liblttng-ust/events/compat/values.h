/* Recording an event from the values that a prebuilt probe lays out for its filter. */
#ifndef LIBLTTNG_UST_EVENTS_COMPAT_VALUES_H
#define LIBLTTNG_UST_EVENTS_COMPAT_VALUES_H

#include <lttng/ust-event.h>

/* Hidden fields included. Async-signal-safe. */
void values_record(const struct lttng_ust_event *event, const char *values, const void *caller);

#endif
