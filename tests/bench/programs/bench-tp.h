#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "bench-tp.h"

#if !defined(BENCH_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)

#ifndef BENCH_TP_H
#define BENCH_TP_H
struct request {
	int id;
	long size;
	double ratio;
	unsigned long address;
	const char *path;
};
#endif

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(bench, one, LTTNG_UST_TP_ARGS(int, id),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, id, id)))

#define REQUEST_FIELDS \
	lttng_ust_field_integer(int, id, request->id) \
	lttng_ust_field_integer(long, size, request->size) \
	lttng_ust_field_float(double, ratio, request->ratio) \
	lttng_ust_field_integer_hex(unsigned long, address, request->address) \
	lttng_ust_field_string(path, request->path)

LTTNG_UST_TRACEPOINT_EVENT(bench, five, LTTNG_UST_TP_ARGS(const struct request *, request),
	LTTNG_UST_TP_FIELDS(REQUEST_FIELDS))

LTTNG_UST_TRACEPOINT_EVENT(bench, late, LTTNG_UST_TP_ARGS(const struct request *, request),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(path, request->path)
			    lttng_ust_field_integer(int, id, request->id)))

#ifndef PEER
LTTNG_UST_TRACEPOINT_STRUCT(bench, request, LTTNG_UST_TP_ARGS(const struct request *, request),
	LTTNG_UST_TP_FIELDS(REQUEST_FIELDS))

LTTNG_UST_TRACEPOINT_EVENT(bench, nested, LTTNG_UST_TP_ARGS(const struct request *, request),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_struct(bench, request, request, request)))
#endif
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
