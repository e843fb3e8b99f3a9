/* Version 0 of the API has the short names, such as tracepoint(). Ask for 1 to hide them. */
#ifndef LTTNG_UST_API_COMPAT_H
#define LTTNG_UST_API_COMPAT_H

#if !defined(LTTNG_UST_COMPAT_API_VERSION)
#define LTTNG_UST_COMPAT_API_VERSION 0
#endif

#define LTTNG_UST_COMPAT_API(version) ((version) >= LTTNG_UST_COMPAT_API_VERSION)

#endif
