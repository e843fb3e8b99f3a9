/*
 * What a probe compiled on LTTng-UST 2.13 passes to the calls that record its event.
 * Our own tracepoint macros use <lttng/ust-stage.h> instead.
 *
 * Contract: layouts compiled into applications. They never change.
 */
#ifndef LTTNG_UST_RINGBUFFER_CONTEXT_H
#define LTTNG_UST_RINGBUFFER_CONTEXT_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <lttng/ust-tracer.h>

struct lttng_ust_probe_ctx;
struct lttng_ust_ring_buffer_ctx_private;

/* Lives on the probe's stack, from event_reserve() to event_commit(). */
struct lttng_ust_ring_buffer_ctx {
	uint32_t struct_size;
	void *client_priv; /* the struct lttng_ust_event_recorder */
	size_t data_size;
	int largest_align;
	struct lttng_ust_probe_ctx *probe_ctx;
	struct lttng_ust_ring_buffer_ctx_private *priv; /* the tracer's */
};

static __inline__ __attribute__((__no_instrument_function__)) void
lttng_ust_ring_buffer_ctx_init(struct lttng_ust_ring_buffer_ctx *ctx, void *recorder, size_t size,
			       int alignment, struct lttng_ust_probe_ctx *probe)
{
	struct lttng_ust_ring_buffer_ctx fresh = {sizeof(fresh), recorder, size,
						  alignment,     probe,    NULL};

	*ctx = fresh;
}

/* Payloads have no padding on any architecture. */
#define LTTNG_UST_RING_BUFFER_ALIGN_ATTR __attribute__((__packed__))

static __inline__ __attribute__((__no_instrument_function__)) unsigned int
lttng_ust_ring_buffer_align(size_t offset, size_t alignment)
{
	(void)offset;
	(void)alignment;
	return 0;
}

#endif
