/* The libraries' file names, and the alignment that providers built on LTTng-UST assume. */
#ifndef LTTNG_UST_TRACER_H
#define LTTNG_UST_TRACER_H

#include <lttng/ust-arch.h>
#include <lttng/ust-compiler.h>
#include <lttng/ust-utils.h>
#include <lttng/ust-version.h>

#define LTTNG_UST__SONAME(stem, major) stem ".so." lttng_ust_stringify(major)
#define LTTNG_UST_LIB_SONAME LTTNG_UST__SONAME("liblttng-ust", LTTNG_UST_LIB_SONAME_MAJOR)
#define LTTNG_UST_CTL_LIB_SONAME \
	LTTNG_UST__SONAME("liblttng-ust-ctl", LTTNG_UST_CTL_LIB_SONAME_MAJOR)
#define LTTNG_UST_TRACEPOINT_LIB_SONAME \
	LTTNG_UST__SONAME("liblttng-ust-tracepoint", LTTNG_UST_LIB_SONAME_MAJOR)

#ifdef LTTNG_UST_ARCH_HAS_EFFICIENT_UNALIGNED_ACCESS
#define lttng_ust_rb_alignof(type) 1
#else
#define LTTNG_UST_RING_BUFFER_NATURAL_ALIGN
#define lttng_ust_rb_alignof(type) __alignof__(type)
#endif

#endif
