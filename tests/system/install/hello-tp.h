#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER hello
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "hello-tp.h"

#if !defined(HELLO_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define HELLO_TP_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(hello, point, LTTNG_UST_TP_ARGS(int, n),
			   LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, n, n)))

#endif

#include <lttng/tracepoint-event.h>
