/* One event, for programs that are linked in many ways. Also builds on LTTng-UST. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER link
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "link_tp.h"

#if !defined(LINK_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define LINK_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(link, step, LTTNG_UST_TP_ARGS(const char *, where, bool, flag),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(where, where)
		lttng_ust_field_integer(int, flag, flag)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
