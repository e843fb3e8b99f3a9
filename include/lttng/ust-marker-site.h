/*
 * What markers call in the tracer.
 *
 * Contract: exported symbols, and layouts compiled into applications. They never change.
 */
#ifndef LTTNG_UST_MARKER_SITE_H
#define LTTNG_UST_MARKER_SITE_H

#include <lttng/ust-event.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lttng_ust__markers;

/* Registers the markers of a module, whose layout is in lttng/marker/abi.h. Keeps errno. */
LTTNG_UST_API void lttng_ust_markers_load(struct lttng_ust__markers *markers);

/* The rest serves programs that were built on release 0.1.0. */

struct lttng_ust_marker_plan;

struct lttng_ust_marker_site {
	struct lttng_ust_event event; /* the site sets the name; the tracer, the rest */
	const char *format;
	const struct lttng_ust_marker_plan *plan;
	struct lttng_ust_marker_site *next;
};

struct lttng_ust_marker_module {
	struct lttng_ust_provider provider; /* the tracer's */
	struct lttng_ust_marker_site *list; /* newest first */
	int loaded;
};

/* Registers the module's list and the sites from `first` up to `end`. Keeps errno. */
LTTNG_UST_API void lttng_ust_marker_module_load(struct lttng_ust_marker_module *owner,
						struct lttng_ust_marker_site *first,
						struct lttng_ust_marker_site *end);
LTTNG_UST_API void lttng_ust_marker_module_unload(struct lttng_ust_marker_module *owner);

/* Goes by the site's plan: `format` is there for the compiler. Async-signal-safe. Keeps errno. */
LTTNG_UST_API void lttng_ust_marker_emit(const struct lttng_ust_marker_site *site,
					 const char *format, ...)
	__attribute__((__format__(__printf__, 2, 3), __nothrow__));

#ifdef __cplusplus
}
#endif

#endif
