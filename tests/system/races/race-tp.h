#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER race
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "race-tp.h"

#if !defined(RACE_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RACE_TP_H

#include <lttng/tracepoint.h>

/* `work` runs inside the probe, which is where a test wants a thread to be caught. */
/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(race, inside, LTTNG_UST_TP_ARGS(race_work *, work),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, result, work())))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
