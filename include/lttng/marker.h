/*
 * Markers, for a program that links with the tracer. See lttng_ust_marker(3).
 *
 * Contract: source. lttng/marker/portable.h has the macros. With the files that it includes, it is
 * also installed as lttng-marker.h, for projects to copy.
 */
#ifndef LTTNG_UST_MARKER_H
#define LTTNG_UST_MARKER_H

#include <lttng/marker/portable.h>
#include <lttng/ust-marker-site.h>
#include <lttng/ust-version.h>

/* The macros refer to the tracer only weakly, so --as-needed would drop it. */
#ifdef LTTNG_UST__MARKER_CALL
static __attribute__((__constructor__, __no_instrument_function__)) void
lttng_ust__markers_need_tracer(void)
{
	__asm__ __volatile__("" : : "r"(lttng_ust_markers_load));
}
#endif

#endif
