/*
 * Ends a provider's header, outside its guard. Under LTTNG_UST_TRACEPOINT_CREATE_PROBES it reads
 * that header again, to create the probes. See lttng-ust(3).
 */
#ifndef LTTNG_UST__CREATING

#include <lttng/tracepoint.h>

#if !defined(LTTNG_UST_DISABLE) && \
	(defined(LTTNG_UST_TRACEPOINT_CREATE_PROBES) || \
	 (LTTNG_UST_COMPAT_API(0) && defined(TRACEPOINT_CREATE_PROBES)))

/* A header with the short names may follow one with the long names, whose macros linger. */
#if LTTNG_UST_COMPAT_API(0) && defined(TRACEPOINT_INCLUDE) && \
	(!defined(LTTNG_UST_TRACEPOINT_INCLUDE) || defined(LTTNG_UST__LONG_NAMES_LINGER))
#define LTTNG_UST__HEADER TRACEPOINT_INCLUDE
#ifdef TRACEPOINT_PROVIDER
#define LTTNG_UST__PROVIDER TRACEPOINT_PROVIDER
#endif
#elif defined(LTTNG_UST_TRACEPOINT_INCLUDE)
#define LTTNG_UST__HEADER LTTNG_UST_TRACEPOINT_INCLUDE
#else
#error "define LTTNG_UST_TRACEPOINT_INCLUDE as the name of the provider's header, in quotes"
#endif

#if defined(LTTNG_UST__PROVIDER)
#elif defined(LTTNG_UST_TRACEPOINT_PROVIDER)
#define LTTNG_UST__PROVIDER LTTNG_UST_TRACEPOINT_PROVIDER
#elif LTTNG_UST_COMPAT_API(0) && defined(TRACEPOINT_PROVIDER)
#define LTTNG_UST__PROVIDER TRACEPOINT_PROVIDER
#else
#error "define LTTNG_UST_TRACEPOINT_PROVIDER as the provider's name"
#endif

/* What a header keeps under `#ifdef ..._CREATE_PROBES` must be read only once. */
#pragma push_macro("LTTNG_UST_TRACEPOINT_CREATE_PROBES")
#undef LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ
#if LTTNG_UST_COMPAT_API(0)
#pragma push_macro("TRACEPOINT_CREATE_PROBES")
#undef TRACEPOINT_CREATE_PROBES
#define TRACEPOINT_HEADER_MULTI_READ
#endif

#define LTTNG_UST__CREATING
#include <lttng/tp/lttng-ust-provider.h>
#undef LTTNG_UST__CREATING

#pragma pop_macro("LTTNG_UST_TRACEPOINT_CREATE_PROBES")
#undef LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#if LTTNG_UST_COMPAT_API(0)
#pragma pop_macro("TRACEPOINT_CREATE_PROBES")
#undef TRACEPOINT_HEADER_MULTI_READ
#undef TRACEPOINT_INCLUDE
#endif
#undef LTTNG_UST__HEADER
#undef LTTNG_UST__PROVIDER

#endif

#undef LTTNG_UST__LONG_NAMES_LINGER
#if defined(LTTNG_UST_TRACEPOINT_INCLUDE) && !defined(TRACEPOINT_INCLUDE)
#define LTTNG_UST__LONG_NAMES_LINGER
#endif

#endif
