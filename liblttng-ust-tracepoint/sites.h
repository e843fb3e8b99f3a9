/* Connecting probes to call sites: what liblttng-ust asks of liblttng-ust-tracepoint. */
#ifndef LIBLTTNG_UST_TRACEPOINT_SITES_H
#define LIBLTTNG_UST_TRACEPOINT_SITES_H

#include <lttng/tracepoint-types.h>

#include "liblttng-ust-common/home.h"

/*
 * Makes the sites of that name and signature call the probe, now and when more are loaded. A site
 * that `home` outlives may call it with no RCU lock. Both need the tracer's lock, and leave
 * garbage for lttng_ust_rcu_collect().
 */
EXPORT int lttng_ust_sites_attach(const char *name, const char *signature,
				  struct lttng_ust_tracepoint_probe probe, struct home home);
EXPORT int lttng_ust_sites_detach(const char *name, struct lttng_ust_tracepoint_probe probe);

/*
 * While this thread is starting all of a program's modules at once, puts off `finish` until the
 * last has started, and returns true.
 */
EXPORT bool lttng_ust_sites_defer(void (*finish)(void));

#endif
