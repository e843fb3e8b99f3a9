/* A data stream: the actions of its kind, and what only a ring can answer. */
#include "liblttng-ust-ctl/consumer/consumer.h"

#include <errno.h>

#include "common/log.h"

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
	ring_reader_consume(&stream->reader, lttng_ust_clock_source());
	return stream_announce(stream, 0);
}

static int flush(consumer_stream *stream, uint64_t final)
{
	ring_reader_flush(&stream->reader, lttng_ust_clock_source(), final);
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

int lttng_ust_ctl_get_current_timestamp(consumer_stream *stream, uint64_t *time)
{
	if (!stream || !time)
		return -EINVAL;
	*time = clock_now(lttng_ust_clock_source());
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
	stream->totals = (struct lttng_ust_ctl_stream_totals){
		.recorded = reader->event_total,
		.lost_full = ring_load(&lost[RING_LOSS_FULL]),
		.lost_too_big = ring_load(&lost[RING_LOSS_TOO_BIG]),
		.lost_no_memory = ring_load(&lost[RING_LOSS_NO_MEMORY]),
		.lost_clock = ring_load(&lost[RING_LOSS_CLOCK]),
		.lost_undeclared = ring_load(&lost[RING_LOSS_UNDECLARED]),
		.damaged_packets = reader->damaged_count,
	};
	return 0;
}

int lttng_ust_ctl_get_stream_totals(consumer_stream *stream,
				    struct lttng_ust_ctl_stream_totals *totals)
{
	int error;

	if (!stream || !totals || stream->channel->kind != &data_stream_kind)
		return -EINVAL;
	error = stream_run(stream, add_up, 0);
	if (!error)
		*totals = stream->totals;
	return error;
}

int consumer_stream_ring_fd(const consumer_stream *stream)
{
	return stream->ring_fd;
}
