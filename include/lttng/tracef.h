/*
 * Recording a line of text. See lttng_ust_tracef(3).
 *
 * Contract: the macros, and the exported symbols that they compile to.
 */
#ifndef LTTNG_UST_TRACEF_H
#define LTTNG_UST_TRACEF_H

#include <stdarg.h>

#include <lttng/tp/lttng-ust-tracef.h>

#ifdef __cplusplus
extern "C" {
#endif

LTTNG_UST_API void lttng_ust__tracef(const char *format, ...)
	__attribute__((__format__(__printf__, 1, 2)));
LTTNG_UST_API void lttng_ust__vtracef(const char *format, va_list arguments)
	__attribute__((__format__(__printf__, 1, 0)));

#ifdef __cplusplus
}
#endif

#define lttng_ust_tracef(...) \
	do { \
		LTTNG_UST_STAP_PROBEV(tracepoint_lttng_ust_tracef, \
				      event LTTNG_UST__COMMA_REST(__VA_ARGS__)); \
		if (lttng_ust_tracepoint_enabled(lttng_ust_tracef, event)) \
			lttng_ust__tracef(__VA_ARGS__); \
	} while (0)

#define lttng_ust_vtracef(format, arguments) \
	do { \
		if (lttng_ust_tracepoint_enabled(lttng_ust_tracef, event)) \
			lttng_ust__vtracef(format, arguments); \
	} while (0)

#if LTTNG_UST_COMPAT_API(0)
#define tracef lttng_ust_tracef
#endif

#endif
