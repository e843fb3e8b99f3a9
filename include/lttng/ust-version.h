/* The LTTng-UST release whose interface these headers offer. */
#ifndef LTTNG_UST_VERSION_H
#define LTTNG_UST_VERSION_H

#define LTTNG_UST_VERSION "2.13.5"
#define LTTNG_UST_MAJOR_VERSION 2
#define LTTNG_UST_MINOR_VERSION 13
#define LTTNG_UST_PATCHLEVEL_VERSION 5

/* The numbers that end the libraries' file names. */
#define LTTNG_UST_CTL_LIB_SONAME_MAJOR 5
#define LTTNG_UST_LIB_SONAME_MAJOR 1

#endif
