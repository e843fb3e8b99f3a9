/*
 * The state behind a tracepoint's call sites, kept by liblttng-ust-tracepoint.
 *
 * Contract: exported symbols, and layouts compiled into applications. They never change.
 */
#ifndef LTTNG_UST_TRACEPOINT_TYPES_H
#define LTTNG_UST_TRACEPOINT_TYPES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lttng_ust_tracepoint_probe {
	void (*func)(void); /* really void func(void *data, ARGS); NULL ends a list */
	void *data;
};

enum lttng_ust_tracepoint_state {
	LTTNG_UST_TRACEPOINT_OFF = 0,
	/* Call each of `probes`, between lttng_ust_tracepoint_enter() and _leave(). */
	LTTNG_UST_TRACEPOINT_DISPATCH = 1,
	/* Call `direct`, with no guard: it is the only probe, and it outlives the site. */
	LTTNG_UST_TRACEPOINT_DIRECT = 2
};

/* As LTTng-UST has it. */
struct lttng_ust_tracepoint {
	uint32_t struct_size;
	const char *provider_name;
	const char *event_name;
	int state; /* enum lttng_ust_tracepoint_state; stored with release */
	struct lttng_ust_tracepoint_probe *probes;
	int *tracepoint_provider_ref; /* makes the linker ask for the provider; or NULL */
	const char *signature;
};

/* What our macros define in its place. `struct_size` tells the two apart. */
struct lttng_ust_direct_tracepoint {
	struct lttng_ust_tracepoint site;
	struct lttng_ust_tracepoint_probe direct; /* set once, before the state says so */
};

#pragma GCC visibility push(default)

/* Both return 0 or a negative errno. An array may be registered more than once. */
int lttng_ust_tracepoint_module_register(struct lttng_ust_tracepoint *const *sites, int count);
int lttng_ust_tracepoint_module_unregister(struct lttng_ust_tracepoint *const *sites);

/* For destructors: unregisters, unless the sites are in an object that is never unmapped. */
void lttng_ust_tracepoint_module_unload(struct lttng_ust_tracepoint *const *sites);

/*
 * Returns the site's probes, never NULL, and keeps them mapped until the matching leave.
 * `*caller` comes in as the `ip` context and goes out as what to pass to leave.
 */
const struct lttng_ust_tracepoint_probe *
lttng_ust_tracepoint_enter(const struct lttng_ust_tracepoint *site, const void **caller);
void lttng_ust_tracepoint_leave(const void *caller);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
