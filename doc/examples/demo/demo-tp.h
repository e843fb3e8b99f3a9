/* The demo's tracepoints. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER demo
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "demo-tp.h"

#if !defined(DEMO_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define DEMO_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_STRUCT(demo, range,
	LTTNG_UST_TP_ARGS(int, first, int, last),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, first, first)
		lttng_ust_field_integer(int, last, last)))

LTTNG_UST_TRACEPOINT_EVENT(demo, search_begin,
	LTTNG_UST_TP_ARGS(const char *, role, int, first, int, last),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(role, role)
		lttng_ust_field_struct(demo, range, range, first, last)))

LTTNG_UST_TRACEPOINT_EVENT(demo, search_end,
	LTTNG_UST_TP_ARGS(int, primes),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, primes, primes)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
