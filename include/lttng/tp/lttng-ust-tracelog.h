/* The tracepoints behind lttng_ust_tracelog(). liblttng-ust defines them, whatever the file asks.
 */
#ifndef LTTNG_UST_TP_TRACELOG_H
#define LTTNG_UST_TP_TRACELOG_H

#include <lttng/tracepoint.h>

#define LTTNG_UST__DECLARE_TRACELOG_SITE(level) \
	extern struct lttng_ust_tracepoint lttng_ust_tracepoint_lttng_ust_tracelog___##level \
		LTTNG_UST__PUBLIC;
LTTNG_UST__EACH_LOGLEVEL(LTTNG_UST__DECLARE_TRACELOG_SITE)

#endif
