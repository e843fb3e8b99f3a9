/* The ABI's opaque handles are the core's objects under other names. */
#ifndef LIBLTTNG_UST_CTL_ABI_HANDLES_H
#define LIBLTTNG_UST_CTL_ABI_HANDLES_H

#include <lttng/ust-ctl-daemon.h>
#include <lttng/ust-ctl-ring.h>

#include "liblttng-ust-ctl/core/consumer.h"
#include "liblttng-ust-ctl/core/counter.h"

typedef struct lttng_ust_ctl_consumer_channel abi_channel;
typedef struct lttng_ust_ctl_consumer_stream abi_stream;
typedef struct lttng_ust_ctl_daemon_counter abi_counter;

static inline consumer_channel *channel_of(abi_channel *handle)
{
	return (consumer_channel *)handle;
}

static inline consumer_stream *stream_of(abi_stream *handle)
{
	return (consumer_stream *)handle;
}

static inline daemon_counter *counter_of(abi_counter *handle)
{
	return (daemon_counter *)handle;
}

#endif
