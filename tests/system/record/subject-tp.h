#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER rec
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "subject-tp.h"

#if !defined(SUBJECT_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define SUBJECT_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(rec, numbered,
	LTTNG_UST_TP_ARGS(uint32_t, writer, uint32_t, n),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint32_t, writer, writer)
		lttng_ust_field_integer(uint32_t, n, n)
		lttng_ust_field_string(tail, &"abcdefg"[n % 7])
		lttng_ust_field_integer(uint32_t, check, ~(writer + n))))

LTTNG_UST_TRACEPOINT_EVENT(rec, small,
	LTTNG_UST_TP_ARGS(int, n),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(rec, text,
	LTTNG_UST_TP_ARGS(const char *, text),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(text, text)))
LTTNG_UST_TRACEPOINT_LOGLEVEL(rec, text, LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING)
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
