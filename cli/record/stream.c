#include "cli/record/stream.h"

#include <string.h>

/* Readers give special meanings to counts near 2^64. */
#define MAX_COUNT (UINT64_C(1) << 56)

void stream_init(struct stream *stream, const struct stream_setup *setup, uint32_t cpu)
{
	*stream = (struct stream){.setup = *setup, .cpu = cpu};
}

static bool pass_on(struct stream *stream, struct packet *packet)
{
	const struct stream_counts *counts = &stream->counts;

	if (stream->setup.roll)
		roll_call(stream->setup.roll);
	packet->lost_total = counts->lost_in_ring + counts->lost_damaged + counts->lost_unwritten;
	return stream->setup.sink->ops->write(stream->setup.sink, packet);
}

void stream_note_losses(struct stream *stream, uint64_t lost_in_ring)
{
	if (lost_in_ring > stream->counts.lost_in_ring && lost_in_ring < MAX_COUNT)
		stream->counts.lost_in_ring = lost_in_ring;
}

static void count_damage(struct stream *stream, size_t bytes_cut, uint64_t events_cut)
{
	const uint64_t most = bytes_cut / CTF_COMPACT_SIZE;

	stream->counts.damaged_packets++;
	stream->counts.lost_damaged += events_cut < most ? events_cut : most;
}

/* Fills in the packet's times, and converts those of its sound events if the clock needs that. */
static struct packet_scan scan_events(struct stream *stream, struct packet *packet,
				      const struct ctf_packet_header *header, unsigned char *events,
				      size_t size)
{
	struct tick_map *ticks = stream->setup.clock->ticks;
	struct packet_scan scan;

	stream->ring_time = header->end_time;
	packet->begin = header->begin_time;
	packet->end = header->end_time;
	if (!ticks)
		return packet_scan(stream->setup.layouts, events, size, packet->begin, packet->end);
	scan = packet_restamp(stream->setup.layouts, events, size, &packet->begin, &packet->end,
			      ticks);
	stream->counts.doubtful += scan.doubtful_count;
	return scan;
}

void stream_write(struct stream *stream, unsigned char *bytes, size_t size, uint64_t event_count)
{
	struct packet packet = {.cpu = stream->cpu,
				.begin = stream->time,
				.end = stream->time,
				.events = bytes + CTF_PACKET_HEADER_SIZE};
	struct packet_scan scan = {0};
	struct ctf_packet_header header;

	memcpy(&header, bytes, CTF_PACKET_HEADER_SIZE);
	size -= CTF_PACKET_HEADER_SIZE;
	if (header.seq - stream->next_in_ring < UINT32_MAX)
		packet.overwritten = header.seq - stream->next_in_ring;
	stream->next_in_ring = header.seq + 1;
	stream_note_losses(stream, header.lost_total);
	if (stream->ring_time <= header.begin_time && header.begin_time <= header.end_time &&
	    header.end_time <= stream->setup.clock->latest_time) {
		scan = scan_events(stream, &packet, &header, bytes + CTF_PACKET_HEADER_SIZE, size);
		packet.size = scan.size;
		packet.id_bits = scan.id_bits;
		stream->counts.id_bits |= scan.id_bits;
		packet.event_count = scan.event_count;
	}
	if (scan.size < size)
		count_damage(stream, size - scan.size, event_count - scan.event_count);
	stream->time = packet.end;
	if (pass_on(stream, &packet))
		stream->counts.events += scan.event_count;
	else
		stream->counts.lost_unwritten += scan.event_count;
}

uint64_t stream_trace_time(const struct stream *stream, uint64_t ring_time)
{
	struct tick_cursor cursor = {.map = stream->setup.clock->ticks};

	return cursor.map ? tick_cursor_ns(&cursor, ring_time) : ring_time;
}

void stream_finish(struct stream *stream)
{
	pass_on(stream,
		&(struct packet){.cpu = stream->cpu, .begin = stream->time, .end = stream->time});
	stream->setup.sink->ops->finish(stream->setup.sink, stream->cpu);
}
