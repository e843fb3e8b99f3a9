/*
 * Reads the macros that a program defines before it includes a provider's header.
 *
 * There is no guard: they may be defined after some other header has included ours.
 */
#include <lttng/tp/lttng-ust-note.h>
#include <lttng/ust-api-compat.h>

/* These two stay on for the rest of the file. */
#if defined(LTTNG_UST_TRACEPOINT_DEFINE) || (LTTNG_UST_COMPAT_API(0) && defined(TRACEPOINT_DEFINE))
#undef LTTNG_UST__MAYBE_DEFINE_SITE
#define LTTNG_UST__MAYBE_DEFINE_SITE LTTNG_UST__DEFINE_SITE
#if !defined(LTTNG_UST__SITES_NOTED) && !defined(LTTNG_UST__CREATING) && !defined(LTTNG_UST_DISABLE)
#define LTTNG_UST__SITES_NOTED
LTTNG_UST__NOTE(LTTNG_UST__NOTE_PREPARE, lttng_ust__start_module)
#endif
#elif !defined(LTTNG_UST__MAYBE_DEFINE_SITE)
#define LTTNG_UST__MAYBE_DEFINE_SITE LTTNG_UST__NOTHING
#endif

#if defined(LTTNG_UST_TRACEPOINT_PROBE_DYNAMIC_LINKAGE) || \
	(LTTNG_UST_COMPAT_API(0) && defined(TRACEPOINT_PROBE_DYNAMIC_LINKAGE))
#undef LTTNG_UST__REQUIRE
#define LTTNG_UST__REQUIRE(provider) LTTNG_UST__NULL
#elif !defined(LTTNG_UST__REQUIRE)
#define LTTNG_UST__REQUIRE(provider) &provider
#endif

#undef LTTNG_UST__SITE_VISIBILITY
#ifdef LTTNG_UST_TRACEPOINT_HIDDEN_DEFINITION
#define LTTNG_UST__SITE_VISIBILITY LTTNG_UST__HIDDEN
#else
#define LTTNG_UST__SITE_VISIBILITY LTTNG_UST__PUBLIC
#endif

#undef LTTNG_UST__PROVIDER_VISIBILITY
#ifdef LTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION
#define LTTNG_UST__PROVIDER_VISIBILITY LTTNG_UST__HIDDEN
#else
#define LTTNG_UST__PROVIDER_VISIBILITY LTTNG_UST__PUBLIC
#endif
