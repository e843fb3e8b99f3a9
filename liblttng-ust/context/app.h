/*
 * Providers of "$app." contexts. See lttng_ust_context_provider_register(3).
 *
 * Contract: exported symbols, and layouts compiled into LTTng-UST 2.13's Java agents. No
 * installed header declares them.
 */
#ifndef LIBLTTNG_UST_CONTEXT_APP_H
#define LIBLTTNG_UST_CONTEXT_APP_H

#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>

#include "liblttng-ust/context/context.h"

/* Tells a provider which of its contexts is wanted. */
struct lttng_ust_app_context {
	uint32_t struct_size;
	struct lttng_ust_event_field *event_field;
	const char *name; /* "$app.provider:context" */
};

struct lttng_ust_context_provider {
	uint32_t struct_size;
	const char *name; /* "$app.provider" */
	size_t (*get_size)(const struct lttng_ust_app_context *context,
			   struct lttng_ust_probe_ctx *probe, size_t offset);
	/* Writes a one-byte enum dynamic_tag, then the value. */
	void (*record)(const struct lttng_ust_app_context *context,
		       struct lttng_ust_probe_ctx *probe, struct lttng_ust_ring_buffer_ctx *ctx,
		       struct lttng_ust_channel_buffer *channel);
	/* May widen a number to DYNAMIC_S64, DYNAMIC_U64 or DYNAMIC_DOUBLE. */
	void (*get_value)(const struct lttng_ust_app_context *context,
			  struct lttng_ust_probe_ctx *probe, struct context_value *value);
	void *priv;
};

struct lttng_ust_registered_context_provider;

/* NULL if the name is malformed or taken, or without memory. */
EXPORT struct lttng_ust_registered_context_provider *
lttng_ust_context_provider_register(const struct lttng_ust_context_provider *provider);

/* On return no thread is calling the provider. */
EXPORT void
lttng_ust_context_provider_unregister(struct lttng_ust_registered_context_provider *entry);

#endif
