/* Recording an event from the values that a prebuilt probe lays out for its filter. */
#ifndef LIBLTTNG_UST_EVENTS_COMPAT_VALUES_H
#define LIBLTTNG_UST_EVENTS_COMPAT_VALUES_H

#include <stdbool.h>

#include <lttng/ust-event.h>

/* Hidden fields included. Async-signal-safe. */
void values_record(const struct lttng_ust_event *event, const char *values, const void *caller);

/* Whether the payload can go to lttng_ust_commit_word(), and the word that it then is. */
bool values_fit_word(const struct lttng_ust_schema_event *schema);
uint64_t values_pack(const struct lttng_ust_schema_event *schema, const char *values);

#endif
