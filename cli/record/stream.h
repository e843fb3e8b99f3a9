/* One CPU's stream file. Whatever a ring delivers, the file stays one that readers accept. */
#ifndef CLI_RECORD_STREAM_H
#define CLI_RECORD_STREAM_H

#include "cli/record/packet.h"
#include "cli/record/trace.h"

/* Any thread may read these. */
struct stream_counts {
	_Atomic uint64_t events;
	_Atomic uint64_t bytes;
	_Atomic uint64_t lost_in_ring;   /* as of the last packet */
	_Atomic uint64_t lost_damaged;   /* cut from packets */
	_Atomic uint64_t lost_unwritten; /* in packets that the disk refused */
	_Atomic uint64_t damaged_packets;
};

struct stream_setup {
	struct trace *trace;
	const struct layout_table *layouts;
	uint64_t latest_time;
};

/* One thread at a time may use it. */
struct stream {
	struct stream_setup setup;
	uint32_t cpu;
	struct trace_file file;
	uint64_t time;           /* the end of the last packet */
	uint64_t next_sequence;  /* in the file */
	uint64_t next_in_ring;   /* the ring's sequence number that would leave no gap */
	uint64_t losses_in_file; /* as of its last packet */
	struct stream_counts counts;
};

void stream_init(struct stream *stream, const struct stream_setup *setup, uint32_t cpu);

/* Takes a private copy of a packet from the ring, which claims to hold `event_count` events. */
void stream_write(struct stream *stream, const unsigned char *packet, size_t size,
		  uint64_t event_count);

/* Takes the ring's running total, for the next packet to carry. */
void stream_note_losses(struct stream *stream, uint64_t lost_in_ring);

/* Writes the losses that no packet has carried yet, and closes the file. */
void stream_finish(struct stream *stream);

#endif
