#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER ring
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "actor-tp.h"

#if !defined(ACTOR_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define ACTOR_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(ring, event,
	LTTNG_UST_TP_ARGS(int, victim, int, n),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, victim, victim)
		lttng_ust_field_integer(int, n, n)
		lttng_ust_field_string(text, "a text of 51 bytes, which makes a payload of 64 ...")
		lttng_ust_field_integer(int, again, n)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
