/*
 * Stands in for lttng-ust-site.h under LTTNG_UST_DISABLE. A tracepoint leaves nothing in the
 * program, but its name and its arguments are still checked.
 */
#ifndef LTTNG_UST_TP_OFF_H
#define LTTNG_UST_TP_OFF_H

#include <dlfcn.h>
#include <errno.h>

#include <lttng/tp/lttng-ust-arguments.h>
#include <lttng/tp/lttng-ust-writer.h>
#include <lttng/tracepoint-types.h>
#include <lttng/ust-tracer.h>

/* clang-format off */
#define LTTNG_UST__SITE(provider, name, ...) \
	LTTNG_UST__SITE_OF_PAIRS(provider, name, LTTNG_UST__PAIRS(__VA_ARGS__), __VA_ARGS__)
#define LTTNG_UST__SITE_OF_PAIRS(provider, name, pairs, ...) \
	LTTNG_UST__CHECK_ARGUMENTS(#provider ":" #name, pairs, #__VA_ARGS__) \
	extern struct lttng_ust_tracepoint lttng_ust_tracepoint_##provider##___##name; \
	LTTNG_UST__INLINE void lttng_ust_tracepoint_cb_##provider##___##name( \
		LTTNG_UST__PROTOTYPE(LTTNG_UST__PARAMETERS(pairs, __VA_ARGS__))) \
	{ \
	}
/* clang-format on */

#define LTTNG_UST__IS_ON(site) (sizeof(site) == 0)
#define LTTNG_UST__IF_BUILT_IN(call) (0 ? call : (void)0)

#endif
