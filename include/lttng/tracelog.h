/*
 * Recording a line of text with a log level and its place in the source. See lttng_ust_tracelog(3).
 *
 * Contract: the macros, and the exported symbols that they compile to.
 */
#ifndef LTTNG_UST_TRACELOG_H
#define LTTNG_UST_TRACELOG_H

#include <stdarg.h>

#include <lttng/tp/lttng-ust-tracelog.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LTTNG_UST__DECLARE_TRACELOG(level) \
	LTTNG_UST_API void lttng_ust__tracelog_##level(const char *, int, const char *, \
						       const char *, ...) \
		__attribute__((__format__(__printf__, 4, 5))); \
	LTTNG_UST_API void lttng_ust__vtracelog_##level(const char *, int, const char *, \
							const char *, va_list) \
		__attribute__((__format__(__printf__, 4, 0)));
LTTNG_UST__EACH_LOGLEVEL(LTTNG_UST__DECLARE_TRACELOG)

#ifdef __cplusplus
}
#endif

#define lttng_ust_tracelog(level, ...) \
	do { \
		LTTNG_UST_STAP_PROBEV(tracepoint_lttng_ust_tracelog, \
				      level LTTNG_UST__COMMA_REST(__VA_ARGS__)); \
		LTTNG_UST__TRACELOG(lttng_ust__tracelog_, level, __VA_ARGS__); \
	} while (0)

#define lttng_ust_vtracelog(level, format, arguments) \
	do { \
		LTTNG_UST__TRACELOG(lttng_ust__vtracelog_, level, format, arguments); \
	} while (0)

/* A step later, so that a level may be a macro, as the short names are. */
#define LTTNG_UST__TRACELOG(prefix, level, ...) \
	if (lttng_ust_tracepoint_enabled(lttng_ust_tracelog, level)) \
	prefix##level(__FILE__, __LINE__, __func__, __VA_ARGS__)

#if LTTNG_UST_COMPAT_API(0)
#define tracelog lttng_ust_tracelog
#endif

#endif
