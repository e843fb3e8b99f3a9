/* Comparing what the user asked for with the events that turned out to exist. */
#ifndef CLI_RECORD_ADVICE_H
#define CLI_RECORD_ADVICE_H

#include "cli/record/inventory.h"

size_t advice_enabled_count(const struct inventory *inventory);

/* Reports each pattern that matched nothing, with a near one that would have. */
void advice_on_patterns(const struct inventory *inventory);

/* Reports each field of the filter that no enabled event has, with those that exist. */
void advice_on_filter(const struct inventory *inventory);

#endif
