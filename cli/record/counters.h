/* The perf counters that a context can name. */
#ifndef CLI_RECORD_COUNTERS_H
#define CLI_RECORD_COUNTERS_H

#include <stdbool.h>

#include "common/wire/messages.h"

/* Fills in the counter's numbers, if the kernel grants it. Else it says why not. */
bool counter_find(const char *context, const char *name, struct wire_context *counter);

#endif
