/* A data stream: the actions of its kind, and what only a ring can answer. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <limits.h>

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

void consumer_await_declaration(consumer_channel *channel)
{
	__atomic_store_n(&channel->is_undeclared, channel->kind == &data_stream_kind,
			 __ATOMIC_SEQ_CST);
}

static int note_declaration(consumer_stream *first, uint64_t unused)
{
	(void)unused;
	if (__atomic_load_n(&first->reader.ring.control->declared, __ATOMIC_SEQ_CST))
		__atomic_store_n(&first->channel->is_undeclared, false, __ATOMIC_SEQ_CST);
	return 0;
}

void channel_look_for_declaration(consumer_channel *channel)
{
	if (__atomic_load_n(&channel->is_undeclared, __ATOMIC_SEQ_CST))
		stream_run(channel->streams, note_declaration, 0);
}

/* Events prove a declaration too, whatever a program has written over the mark. */
static bool must_stay_empty(consumer_stream *stream)
{
	if (!__atomic_load_n(&stream->channel->is_undeclared, __ATOMIC_SEQ_CST))
		return false;
	ring_reader_sync(&stream->reader);
	return !stream->reader.produced_seq &&
	       stream->reader.open_fill <= stream->reader.ring.header_size;
}

static int flush(consumer_stream *stream, uint64_t final)
{
	if (must_stay_empty(stream))
		return 0;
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

int data_stream_run(consumer_stream *stream, stream_action *action, uint64_t argument)
{
	if (!stream || stream->channel->kind != &data_stream_kind)
		return -EINVAL;
	channel_look_for_declaration(stream->channel);
	return stream_run(stream, action, argument);
}

static int save_positions(consumer_stream *stream, uint64_t unused)
{
	sample(stream, unused);
	stream->found = stream->current;
	return 0;
}

int consumer_positions(consumer_stream *stream, struct positions *positions)
{
	const int error = data_stream_run(stream, save_positions, 0);

	if (!error)
		*positions = stream->found;
	return error;
}

/* The positions count the closed packet's own size, so that no late event can go unseen. */
static int flush_from(consumer_stream *stream, uint64_t final)
{
	save_positions(stream, 0);
	flush(stream, final);
	if (stream->current.produced_seq > stream->found.produced_seq && stream->found.open_fill) {
		const struct ring *ring = &stream->reader.ring;

		stream->found.open_fill = ring_fill(
			ring,
			ring_load(&ring_descriptor(ring, stream->found.produced_seq)->end) / 8);
	}
	return 0;
}

int consumer_flush_from(consumer_stream *stream, int producer_active, struct positions *before)
{
	const int error = data_stream_run(stream, flush_from, !producer_active);

	if (!error)
		*before = stream->found;
	return error;
}

static int flush_or_describe_end(consumer_stream *stream, uint64_t unused)
{
	struct ring_reader *reader = &stream->reader;
	uint64_t time = clock_now(stream->channel->settings.clock);

	save_positions(stream, unused);
	ring_raise(&reader->ring.control->floor, time);
	flush(stream, false);
	if (reader->produced_seq != stream->found.produced_seq || reader->open_fill ||
	    must_stay_empty(stream))
		return 0;
	time = ring_max(
		time,
		ring_load(&ring_descriptor(&reader->ring, reader->produced_seq - 1)->end_time));
	stream->end = ring_blank_header(&reader->ring);
	stream->end.seq = reader->produced_seq;
	stream->end.begin_time = stream->end.end_time = time;
	stream->end.content_bits = stream->end.packet_bits = reader->ring.header_size * CHAR_BIT;
	stream->end.lost_total = ring_lost_total(&reader->ring);
	return 1;
}

int consumer_flush_or_describe_end(consumer_stream *stream, struct ctf_packet_header *header)
{
	const int result = data_stream_run(stream, flush_or_describe_end, 0);

	if (result > 0)
		*header = stream->end;
	return result;
}

/* With no packet open there is nothing to flush, so the answer only has to be no later than now. */
static int find_last_activity(consumer_stream *stream, uint64_t unused)
{
	const struct ring *ring = &stream->reader.ring;
	const uint64_t head = ring_head(ring);

	(void)unused;
	stream->last_activity =
		head & RING_CLOSED
			? ring_load(&ring_descriptor(ring, ring_seq(ring, head) - 1)->end_time)
			: ring_last_note(ring, ring_last_commit(ring, head)).time;
	/* A stream that has had no packet is as old as the channel, and no older. */
	stream->last_activity = ring_max(stream->last_activity, stream->reader.end_time);
	return 0;
}

int consumer_last_activity(consumer_stream *stream, uint64_t *time)
{
	const int error = data_stream_run(stream, find_last_activity, 0);

	if (!error)
		*time = stream->last_activity;
	return error;
}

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
	const int error = totals ? data_stream_run(stream, add_up, 0) : -EINVAL;
	if (!error)
		*totals = stream->totals;
	return error;
}
