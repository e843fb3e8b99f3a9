/* The life of a stream of either kind: holding packets, sampling positions and flushing. */
#include "liblttng-ust-ctl/consumer/consumer.h"

#include <errno.h>

static const struct stream_kind *kind_of(const consumer_stream *stream)
{
	return stream->channel->kind;
}

int stream_announce(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	if (!stream->created)
		return 0;
	kind_of(stream)->sample(stream, 0);
	if (stream->current.produced_seq != stream->announced_seq) {
		stream->announced_seq = stream->current.produced_seq;
		wake_pipe_signal(&stream->pipe);
	}
	return 0;
}

static int begin_use(consumer_stream *stream, uint64_t unused)
{
	int error = stream->created ? -EBUSY : wake_pipe_open(&stream->pipe);

	(void)unused;
	if (error)
		return error;
	stream->created = true;
	stream->announced_seq = 0;
	return 0;
}

consumer_stream *lttng_ust_ctl_create_stream(consumer_channel *channel, int cpu)
{
	if (!channel || cpu < 0 || (uint32_t)cpu >= channel->stream_count ||
	    stream_run(&channel->streams[cpu], begin_use, 0))
		return NULL;
	return &channel->streams[cpu];
}

static int end_use(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	wake_pipe_close(&stream->pipe);
	stream->created = false;
	stream->held = NULL;
	return 0;
}

void lttng_ust_ctl_destroy_stream(consumer_stream *stream)
{
	stream_run(stream, end_use, 0);
}

uint32_t consumer_stream_idx(const consumer_stream *stream)
{
	return stream->idx;
}

int lttng_ust_ctl_get_next_subbuf(consumer_stream *stream)
{
	if (!stream)
		return -EINVAL;
	return stream->held ? -EBUSY : stream_run(stream, kind_of(stream)->get_next, 0);
}

int lttng_ust_ctl_get_subbuf(consumer_stream *stream, unsigned long *pos)
{
	uint64_t subbuf_size;
	unsigned long ahead;

	if (!stream || !pos)
		return -EINVAL;
	if (stream->held)
		return -EBUSY;
	/* Positions wrap where a long has 32 bits, so count from the last sample. */
	subbuf_size = stream->channel->attr.subbuf_size;
	ahead = *pos - (unsigned long)(stream->saved.consumed_seq * subbuf_size);
	return stream_run(stream, kind_of(stream)->get,
			  stream->saved.consumed_seq + ahead / subbuf_size);
}

int lttng_ust_ctl_put_subbuf(consumer_stream *stream)
{
	if (!stream || !stream->held)
		return -EINVAL;
	stream->held = NULL;
	return 0;
}

int lttng_ust_ctl_put_next_subbuf(consumer_stream *stream)
{
	int error = lttng_ust_ctl_put_subbuf(stream);

	/* lttng-consumerd asserts success. The next get reports a truncated file. */
	if (!error)
		stream_run(stream, kind_of(stream)->consume, 0);
	return error;
}

static int save_positions(consumer_stream *stream, uint64_t with_open_packet)
{
	kind_of(stream)->sample(stream, 0);
	if (!with_open_packet && stream->current.consumed_seq == stream->current.produced_seq)
		return -EAGAIN;
	stream->saved = stream->current;
	if (!with_open_packet)
		stream->saved.open_fill = 0;
	return 0;
}

int lttng_ust_ctl_snapshot(consumer_stream *stream)
{
	return stream_run(stream, save_positions, false);
}

int lttng_ust_ctl_snapshot_sample_positions(consumer_stream *stream)
{
	return stream_run(stream, save_positions, true);
}

int lttng_ust_ctl_snapshot_get_consumed(consumer_stream *stream, unsigned long *pos)
{
	if (!stream || !pos)
		return -EINVAL;
	*pos = stream->saved.consumed_seq * stream->channel->attr.subbuf_size;
	return 0;
}

int lttng_ust_ctl_snapshot_get_produced(consumer_stream *stream, unsigned long *pos)
{
	if (!stream || !pos)
		return -EINVAL;
	*pos = stream->saved.produced_seq * stream->channel->attr.subbuf_size +
	       stream->saved.open_fill;
	return 0;
}

int lttng_ust_ctl_flush_buffer(consumer_stream *stream, int producer_active)
{
	return stream ? stream_run(stream, kind_of(stream)->flush, !producer_active) : -EINVAL;
}

int lttng_ust_ctl_clear_buffer(consumer_stream *stream)
{
	if (!stream)
		return -EINVAL;
	return stream->held ? -EBUSY : stream_run(stream, kind_of(stream)->clear, 0);
}
