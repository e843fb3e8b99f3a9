/* Channels and streams. */
#include <errno.h>
#include <string.h>

#include "common/base/log.h"
#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/handles.h"

int lttng_ust_ctl_get_nr_stream_per_channel(void)
{
	return consumer_default_stream_count();
}

static int create(const struct lttng_ust_ctl_consumer_channel_attr *attr, const int *fds,
		  uint32_t count, abi_channel **result)
{
	struct channel_settings settings;
	consumer_channel *channel;
	int error;

	if (!attr || !result || attr->output != LTTNG_UST_ABI_MMAP)
		return -EINVAL;
	settings = (struct channel_settings){.overwrites = attr->overwrite,
					     .subbuf_size = attr->subbuf_size,
					     .subbuf_count = attr->num_subbuf,
					     .switch_timer_us = attr->switch_timer_interval,
					     .read_timer_us = attr->read_timer_interval,
					     .blocking_timeout_us = attr->blocking_timeout,
					     .stream_id = attr->chan_id,
					     .clock = lttng_ust_clock_source()};
	if (!generation.read_channel(attr, &settings))
		return -EINVAL;
	memcpy(settings.uuid, attr->uuid, sizeof(settings.uuid));
	error = consumer_channel_create(&settings, fds, count, &channel);
	if (!error)
		*result = (abi_channel *)channel;
	return error;
}

abi_channel *lttng_ust_ctl_create_channel(struct lttng_ust_ctl_consumer_channel_attr *attr,
					  const int *stream_fds, int stream_fd_count)
{
	abi_channel *channel = NULL;
	int error = create(attr, stream_fds, stream_fd_count, &channel);

	if (error) {
		lttng_ust_log_error("cannot create a channel's buffers: %s", strerror(-error));
		errno = -error;
	}
	return channel;
}

int lttng_ust_ctl_create_memory_channel(const struct lttng_ust_ctl_consumer_channel_attr *attr,
					unsigned int stream_count, abi_channel **channel)
{
	return create(attr, NULL, stream_count ?: (unsigned int)consumer_default_stream_count(),
		      channel);
}

void lttng_ust_ctl_destroy_channel(abi_channel *channel)
{
	consumer_channel_destroy(channel_of(channel));
}

ssize_t lttng_ust_ctl_write_one_packet_to_channel(abi_channel *channel, const char *text,
						  size_t length)
{
	return consumer_write_metadata(channel_of(channel), text, length);
}

int lttng_ust_ctl_write_metadata_to_channel(abi_channel *channel, const char *text, size_t length)
{
	while (length > 0) {
		ssize_t taken = lttng_ust_ctl_write_one_packet_to_channel(channel, text, length);

		if (taken < 0)
			return (int)taken;
		text += taken;
		length -= taken;
	}
	return 0;
}

abi_stream *lttng_ust_ctl_create_stream(abi_channel *channel, int cpu)
{
	return (abi_stream *)consumer_stream_create(channel_of(channel), cpu);
}

void lttng_ust_ctl_destroy_stream(abi_stream *stream)
{
	consumer_stream_destroy(stream_of(stream));
}

/* Defines a call whose one argument is a handle, which `result` knows as the core's `object`. */
#define CALL(object, name, result) \
	int lttng_ust_ctl_##name(abi_##object *handle) \
	{ \
		consumer_##object *(object) = object##_of(handle); \
\
		return (object) ? (result) : -EINVAL; \
	}

CALL(channel, channel_get_wait_fd, channel->pipe.wait_fd)
CALL(channel, channel_get_wakeup_fd, channel->pipe.wakeup_fd)
CALL(channel, channel_close_wait_fd, wake_pipe_close_end(&channel->pipe.wait_fd))
CALL(channel, channel_close_wakeup_fd, wake_pipe_close_end(&channel->pipe.wakeup_fd))
CALL(stream, stream_get_wait_fd, stream->pipe.wait_fd)
CALL(stream, stream_get_wakeup_fd, stream->pipe.wakeup_fd)
CALL(stream, stream_close_wait_fd, consumer_close_wait_fd(stream))
CALL(stream, stream_close_wakeup_fd, consumer_close_wakeup_fd(stream))
CALL(stream, get_next_subbuf, consumer_get_next(stream))
CALL(stream, put_next_subbuf, consumer_put_next(stream))
CALL(stream, put_subbuf, consumer_put(stream))
CALL(stream, snapshot, consumer_snapshot(stream))
CALL(stream, snapshot_sample_positions, consumer_sample_positions(stream))
CALL(stream, clear_buffer, consumer_clear(stream))

int lttng_ust_ctl_get_subbuf(abi_stream *handle, unsigned long *pos)
{
	return handle && pos
		       ? consumer_get_at(stream_of(handle),
					 *pos / stream_of(handle)->channel->settings.subbuf_size)
		       : -EINVAL;
}

int lttng_ust_ctl_flush_buffer(abi_stream *stream, int producer_active)
{
	return consumer_flush(stream_of(stream), producer_active);
}

int lttng_ust_ctl_get_current_timestamp(abi_stream *stream, uint64_t *time)
{
	return consumer_now(stream_of(stream), time);
}

void lttng_ust_ctl_sigbus_handle(void *address)
{
	consumer_on_sigbus(address);
}

int lttng_ust_ctl_get_stream_totals(abi_stream *stream, struct lttng_ust_ctl_stream_totals *result)
{
	struct stream_totals totals;
	const int error = result ? consumer_totals(stream_of(stream), &totals) : -EINVAL;

	if (error)
		return error;
	*result = (struct lttng_ust_ctl_stream_totals){
		.recorded = totals.recorded,
		.lost_full = totals.lost[RING_LOSS_FULL],
		.lost_too_big = totals.lost[RING_LOSS_TOO_BIG],
		.lost_no_memory = totals.lost[RING_LOSS_NO_MEMORY],
		.lost_clock = totals.lost[RING_LOSS_CLOCK],
		.lost_undeclared = totals.lost[RING_LOSS_UNDECLARED],
		.damaged_packets = totals.damaged_packets,
	};
	for (int reason = RING_LOSS_UNDECLARED + 1; reason < RING_LOSS_COUNT; reason++)
		result->lost_otherwise += totals.lost[reason];
	return 0;
}
