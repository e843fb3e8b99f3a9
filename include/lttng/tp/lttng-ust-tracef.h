/* The tracepoint behind lttng_ust_tracef(). liblttng-ust defines it, whatever the file asks. */
#ifndef LTTNG_UST_TP_TRACEF_H
#define LTTNG_UST_TP_TRACEF_H

#include <lttng/tracepoint.h>

extern struct lttng_ust_tracepoint lttng_ust_tracepoint_lttng_ust_tracef___event LTTNG_UST__PUBLIC;

#endif
