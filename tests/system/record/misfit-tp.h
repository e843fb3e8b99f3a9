#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER misfit
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "misfit-tp.h"

#if !defined(MISFIT_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define MISFIT_TP_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(misfit, event, LTTNG_UST_TP_ARGS(KIND, n),
			   LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(KIND, n, n)))

#endif

#include <lttng/tracepoint-event.h>
