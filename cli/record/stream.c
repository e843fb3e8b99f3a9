#include "cli/record/stream.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"

/* Readers give special meanings to counts near 2^64. */
#define MAX_COUNT (UINT64_C(1) << 56)
#define MIN_EVENT_SIZE 4

void stream_init(struct stream *stream, const struct stream_setup *setup, uint32_t cpu)
{
	*stream = (struct stream){.setup = *setup, .cpu = cpu, .file.fd = -1};
}

static uint64_t losses(const struct stream *stream)
{
	const struct stream_counts *counts = &stream->counts;

	return counts->lost_in_ring + counts->lost_damaged + counts->lost_unwritten;
}

/* The packet lasts from `begin` to `end`. */
struct content {
	uint64_t begin;
	uint64_t end;
	const unsigned char *events;
	size_t size;
};

static bool append(struct stream *stream, struct content content, uint64_t lost)
{
	const uint64_t size = sizeof(struct packet_header) + content.size;
	struct packet_header header = {.magic = PACKET_MAGIC,
				       .stream_instance_id = stream->cpu,
				       .timestamp_begin = content.begin,
				       .timestamp_end = content.end,
				       .content_bits = size * 8,
				       .packet_bits = size * 8,
				       .sequence_number = stream->next_sequence,
				       .events_discarded = lost,
				       .cpu_id = stream->cpu};
	struct iovec parts[] = {{&header, sizeof(header)}, {(void *)content.events, content.size}};
	char name[32];

	memcpy(header.uuid, stream->setup.trace->uuid, sizeof(header.uuid));
	snprintf(name, sizeof(name), STREAM_FILE_PREFIX "%u", stream->cpu);
	if (!trace_append(stream->setup.trace, &stream->file, name, parts, 2))
		return false;
	stream->next_sequence++;
	stream->losses_in_file = lost;
	stream->counts.bytes += size;
	return true;
}

/* Readers count losses from one packet to the next, so the first must report none. */
static bool append_with_losses(struct stream *stream, struct content content)
{
	const uint64_t lost = losses(stream);

	if (!content.size && lost == stream->losses_in_file)
		return true;
	if (lost && !stream->file.size &&
	    !append(stream, (struct content){.begin = content.begin, .end = content.begin}, 0))
		return false;
	return append(stream, content, lost);
}

void stream_note_losses(struct stream *stream, uint64_t lost_in_ring)
{
	if (lost_in_ring > stream->counts.lost_in_ring && lost_in_ring < MAX_COUNT)
		stream->counts.lost_in_ring = lost_in_ring;
}

static void follow_ring(struct stream *stream, const struct packet_header *header)
{
	const uint64_t overwritten = header->sequence_number - stream->next_in_ring;

	if (stream->file.size && overwritten < UINT32_MAX)
		stream->next_sequence += overwritten;
	stream->next_in_ring = header->sequence_number + 1;
	stream_note_losses(stream, header->events_discarded);
}

static void count_damage(struct stream *stream, size_t bytes_cut, uint64_t events_cut)
{
	const uint64_t most = bytes_cut / MIN_EVENT_SIZE;

	stream->counts.damaged_packets++;
	stream->counts.lost_damaged += events_cut < most ? events_cut : most;
}

void stream_write(struct stream *stream, const unsigned char *packet, size_t size,
		  uint64_t event_count)
{
	struct content content = {.begin = stream->time, .end = stream->time};
	struct packet_scan scan = {0};
	struct packet_header header;

	memcpy(&header, packet, sizeof(header));
	size -= sizeof(header);
	follow_ring(stream, &header);
	if (stream->time <= header.timestamp_begin &&
	    header.timestamp_begin <= header.timestamp_end &&
	    header.timestamp_end <= stream->setup.latest_time) {
		content = (struct content){header.timestamp_begin, header.timestamp_end,
					   packet + sizeof(header), 0};
		scan = packet_scan(stream->setup.layouts, content.events, size, content.begin,
				   content.end);
		content.size = scan.size;
	}
	if (scan.size < size)
		count_damage(stream, size - scan.size, event_count - scan.event_count);
	stream->time = content.end;
	if (append_with_losses(stream, content))
		stream->counts.events += scan.event_count;
	else
		stream->counts.lost_unwritten += scan.event_count;
}

void stream_finish(struct stream *stream)
{
	append_with_losses(stream, (struct content){.begin = stream->time, .end = stream->time});
	/* Network file systems may report a full disk only now. */
	if (stream->file.fd >= 0 && close(stream->file.fd)) {
		stream->setup.trace->write_error = errno;
		cli_message("cannot finish the stream of CPU %u: %m", stream->cpu);
	}
	stream->file.fd = -1;
}
