/* What the code that crosses sockets needs from channels, streams and counters. */
#ifndef LIBLTTNG_UST_CTL_CONSUMER_HANDLES_H
#define LIBLTTNG_UST_CTL_CONSUMER_HANDLES_H

#include <stdint.h>

struct lttng_ust_ctl_consumer_channel;
struct lttng_ust_ctl_consumer_stream;
struct lttng_ust_ctl_daemon_counter;

/* Every descriptor below stays its object's. The rings hold all of a channel's settings. */

uint32_t consumer_channel_ring_count(const struct lttng_ust_ctl_consumer_channel *channel);

/* The write end whose last close hangs up the channel's wait descriptor, or -1 once closed. */
int consumer_channel_wakeup_fd(const struct lttng_ust_ctl_consumer_channel *channel);

uint32_t consumer_stream_idx(const struct lttng_ust_ctl_consumer_stream *stream);

/* For ring_writer_map(). -1 for a metadata stream. */
int consumer_stream_ring_fd(const struct lttng_ust_ctl_consumer_stream *stream);

/* 0 for a counter that is only global. */
uint32_t daemon_counter_cpu_count(const struct lttng_ust_ctl_daemon_counter *counter);

/* For counter_map(). CPU -1 is the global part. Returns -1 if there is no such part. */
int daemon_counter_fd(const struct lttng_ust_ctl_daemon_counter *counter, int cpu);

#endif
