/* The life of a stream of either kind: holding packets, sampling positions and flushing. */
#include "liblttng-ust-ctl/core/consumer.h"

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

consumer_stream *consumer_stream_create(consumer_channel *channel, int idx)
{
	if (!channel || idx < 0 || (uint32_t)idx >= channel->stream_count ||
	    stream_run(&channel->streams[idx], begin_use, 0))
		return NULL;
	return &channel->streams[idx];
}

static int end_use(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	wake_pipe_close(&stream->pipe);
	stream->created = false;
	stream->held = NULL;
	return 0;
}

void consumer_stream_destroy(consumer_stream *stream)
{
	stream_run(stream, end_use, 0);
}

int consumer_get_next(consumer_stream *stream)
{
	if (!stream)
		return -EINVAL;
	return stream->held ? -EBUSY : stream_run(stream, kind_of(stream)->get_next, 0);
}

int consumer_get_at(consumer_stream *stream, uint64_t seq)
{
	return stream->held ? -EBUSY : stream_run(stream, kind_of(stream)->get, seq);
}

int consumer_put(consumer_stream *stream)
{
	if (!stream || !stream->held)
		return -EINVAL;
	stream->held = NULL;
	return 0;
}

int consumer_put_next(consumer_stream *stream)
{
	int error = consumer_put(stream);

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

int consumer_snapshot(consumer_stream *stream)
{
	return stream_run(stream, save_positions, false);
}

int consumer_sample_positions(consumer_stream *stream)
{
	return stream_run(stream, save_positions, true);
}

int consumer_flush(consumer_stream *stream, int producer_active)
{
	if (!stream)
		return -EINVAL;
	channel_look_for_declaration(stream->channel);
	return stream_run(stream, kind_of(stream)->flush, !producer_active);
}

int consumer_clear(consumer_stream *stream)
{
	if (!stream)
		return -EINVAL;
	return stream->held ? -EBUSY : stream_run(stream, kind_of(stream)->clear, 0);
}
