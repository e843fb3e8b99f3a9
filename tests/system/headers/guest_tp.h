/* A provider that uses the structs, the enumeration and the class of geo_tp.h. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER guest
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "guest_tp.h"

#if !defined(GUEST_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define GUEST_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(guest, visit, LTTNG_UST_TP_ARGS(const struct shape *, shape),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_struct(geo, shape, shape, shape)))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(geo, moved, guest, hop,
	LTTNG_UST_TP_ARGS(const struct point *, to))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
