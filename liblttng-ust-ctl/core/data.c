/* A data stream: the actions of its kind, and what only a ring can answer. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>

#include "common/base/log.h"

static int sample(consumer_stream *stream, uint64_t unused)
{
	struct ring_reader *reader = &stream->reader;

	(void)unused;
	ring_reader_sync(reader);
	stream->current =
		(struct positions){reader->consumed_seq, reader->produced_seq, reader->open_fill};
	return 0;
}

static int hold(consumer_stream *stream, int error)
{
	if (!error)
		stream->held = &stream->reader.packet;
	if (stream->reader.damaged_count && !stream->damage_reported) {
		stream->damage_reported = true;
		lttng_ust_log_error(
			"a traced program wrote over the buffer of CPU %u: events are lost",
			stream->idx);
	}
	return error;
}

static int get(consumer_stream *stream, uint64_t seq)
{
	return hold(stream, ring_reader_get(&stream->reader, seq));
}

static int get_next(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	return hold(stream, ring_reader_get_next(&stream->reader));
}

static int consume(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	ring_reader_consume(&stream->reader, stream->channel->settings.clock);
	return stream_announce(stream, 0);
}

static int flush(consumer_stream *stream, uint64_t final)
{
	ring_reader_flush(&stream->reader, stream->channel->settings.clock, final);
	return stream_announce(stream, 0);
}

static int clear(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	ring_reader_clear(&stream->reader);
	return 0;
}

const struct stream_kind data_stream_kind = {sample, get, get_next, consume, flush, clear};

static int raise_floor(consumer_stream *stream, uint64_t time)
{
	ring_raise(&stream->reader.ring.control->floor, time);
	return 0;
}

int consumer_now(consumer_stream *stream, uint64_t *time)
{
	if (!stream || !time)
		return -EINVAL;
	*time = clock_now(stream->channel->settings.clock);
	/* The caller may promise a live viewer that nothing older will follow its flush. */
	return stream->channel->kind == &data_stream_kind ? stream_run(stream, raise_floor, *time)
							  : 0;
}

static int add_up(consumer_stream *stream, uint64_t unused)
{
	struct ring_reader *reader = &stream->reader;
	const uint64_t *lost = reader->ring.control->lost;

	(void)unused;
	ring_reader_sync(reader);
	stream->totals.recorded = reader->event_total;
	stream->totals.damaged_packets = reader->damaged_count;
	for (int reason = 0; reason < RING_LOSS_COUNT; reason++)
		stream->totals.lost[reason] = ring_load(&lost[reason]);
	return 0;
}

int consumer_totals(consumer_stream *stream, struct stream_totals *totals)
{
	int error;

	if (!stream || !totals || stream->channel->kind != &data_stream_kind)
		return -EINVAL;
	error = stream_run(stream, add_up, 0);
	if (!error)
		*totals = stream->totals;
	return error;
}
