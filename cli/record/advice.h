/* Comparing what the user asked for with the events that turned out to exist. */
#ifndef CLI_RECORD_ADVICE_H
#define CLI_RECORD_ADVICE_H

#include "cli/record/inventory.h"

/* Leaves out the events of tracef and tracelog, which every program has, unless -e names them. */
size_t advice_enabled_count(const struct inventory *inventory);

/* Whether any of these patterns, of -e or -x, has matched an event. */
bool advice_any_matched(const struct inventory *inventory, const struct words *patterns);

/* Reports each pattern that matched nothing, with a near one that would have. */
void advice_on_patterns(const struct inventory *inventory);

/* Reports each field of the filter that no enabled event has, with those that exist. False if the
 * filter can accept no event. */
bool advice_on_filter(const struct inventory *inventory);

/* False, after saying so, if --with functions gave none of the events in `id_bits`. */
bool advice_on_functions(const struct inventory *inventory, uint64_t id_bits);

#endif
