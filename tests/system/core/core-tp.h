#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER core
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "core-tp.h"

#if !defined(CORE_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define CORE_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(core, number, LTTNG_UST_TP_ARGS(long, n),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(core, text, LTTNG_UST_TP_ARGS(const char *, text, int, n),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(text, text)
		lttng_ust_field_integer(int, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(core, bytes, LTTNG_UST_TP_ARGS(const char *, bytes, size_t, size),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence_text(char, bytes, bytes, size_t, size)))

LTTNG_UST_TRACEPOINT_EVENT(core, identity,
	LTTNG_UST_TP_ARGS(const char *, where, int, pid, int, tid, unsigned long, self,
			  const char *, name),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(where, where)
		lttng_ust_field_integer(int, vpid, pid)
		lttng_ust_field_integer(int, vtid, tid)
		lttng_ust_field_integer(unsigned long, pthread_id, self)
		lttng_ust_field_string(procname, name)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
