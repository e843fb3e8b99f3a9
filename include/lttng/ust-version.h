/* This tracer's release, and the LTTng-UST release whose interface it offers. */
#ifndef LTTNG_UST_VERSION_H
#define LTTNG_UST_VERSION_H

/* LTTng-UST's own headers define none of these. */
#define LTTNG_UST_FAST_VERSION "0.1.0"
#define LTTNG_UST_FAST_MAJOR_VERSION 0
#define LTTNG_UST_FAST_MINOR_VERSION 1
#define LTTNG_UST_FAST_PATCHLEVEL_VERSION 0

#define LTTNG_UST_VERSION "2.13.5"
#define LTTNG_UST_MAJOR_VERSION 2
#define LTTNG_UST_MINOR_VERSION 13
#define LTTNG_UST_PATCHLEVEL_VERSION 5

/* The numbers that end the libraries' file names. */
#define LTTNG_UST_CTL_LIB_SONAME_MAJOR 5
#define LTTNG_UST_LIB_SONAME_MAJOR 1

#endif
