/*
 * Additions to the consumer's side of <lttng/ust-ctl.h>. See lttng_ust_ctl_create_channel(3).
 *
 * Contract: exported symbols. The structure grows only into its reserved words.
 */
#ifndef LTTNG_UST_CTL_RING_H
#define LTTNG_UST_CTL_RING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct lttng_ust_ctl_consumer_channel;
struct lttng_ust_ctl_consumer_channel_attr;
struct lttng_ust_ctl_consumer_stream;

/* A stream's running totals, in events. */
struct lttng_ust_ctl_stream_totals {
	uint64_t recorded;        /* in closed packets: read, unread or overwritten */
	uint64_t lost_full;       /* the ring had no free sub-buffer */
	uint64_t lost_too_big;    /* larger than a sub-buffer */
	uint64_t lost_no_memory;  /* nowhere to stage or store it */
	uint64_t lost_clock;      /* the writer lacks the channel's clock */
	uint64_t lost_undeclared; /* the daemon gave the event no ID */
	uint64_t damaged_packets; /* not events: packets found corrupt, and delivered empty */
	uint64_t lost_otherwise;  /* it could not be formatted, or was nested too deep */
	uint64_t reserved[8];
};

struct lttng_ust_ctl_packet {
	const void *data; /* header first; valid until the packet is released */
	size_t size;      /* in bytes; a memory channel adds no padding */
	uint64_t event_count;
	uint64_t sequence_number;
};

/*
 * Creates a data channel that needs no stream files. A `stream_count` of 0 stands for
 * lttng_ust_ctl_get_nr_stream_per_channel(). Returns 0 or a negative errno.
 */
int lttng_ust_ctl_create_memory_channel(const struct lttng_ust_ctl_consumer_channel_attr *attr,
					unsigned int stream_count,
					struct lttng_ust_ctl_consumer_channel **channel);

/* Describes the packet that the stream holds. In discard mode it is read in place. */
int lttng_ust_ctl_get_packet(struct lttng_ust_ctl_consumer_stream *stream,
			     struct lttng_ust_ctl_packet *packet);

int lttng_ust_ctl_get_stream_totals(struct lttng_ust_ctl_consumer_stream *stream,
				    struct lttng_ust_ctl_stream_totals *totals);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
