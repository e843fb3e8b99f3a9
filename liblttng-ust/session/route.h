/* Turning rules into routes. */
#ifndef LIBLTTNG_UST_SESSION_ROUTE_H
#define LIBLTTNG_UST_SESSION_ROUTE_H

#include "liblttng-ust/session/entries.h"
#include "liblttng-ust/session/objects.h"

/* These two need the tracer's lock, and leave garbage for lttng_ust_rcu_collect(). */
void routes_update(uint64_t since_serial);
void route_remove(struct lttng_ust_registration *registration, uint32_t idx);

#endif
