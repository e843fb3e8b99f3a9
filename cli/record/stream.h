/* One CPU's packets. Whatever a ring delivers, the sink gets a stream that readers accept. */
#ifndef CLI_RECORD_STREAM_H
#define CLI_RECORD_STREAM_H

#include "cli/record/clock.h"
#include "cli/record/packet.h"
#include "cli/record/roll.h"
#include "cli/record/sink.h"

/* Any thread may read these. */
struct stream_counts {
	_Atomic uint64_t events;
	_Atomic uint64_t lost_in_ring;   /* as of the last packet */
	_Atomic uint64_t lost_damaged;   /* cut from packets */
	_Atomic uint64_t lost_unwritten; /* in packets that the sink refused */
	_Atomic uint64_t damaged_packets;
	_Atomic uint64_t id_bits;  /* as in struct packet */
	_Atomic uint64_t doubtful; /* events whose time may be off by more than is promised */
};

struct stream_setup {
	struct sink *sink;
	const struct layout_table *layouts;
	const struct trace_clock *clock;
	struct roll *roll; /* or NULL */
};

/* One thread at a time may use it. */
struct stream {
	struct stream_setup setup;
	uint32_t cpu;
	uint64_t time;         /* the end of the last packet */
	uint64_t ring_time;    /* the same, as the ring had it */
	uint64_t next_in_ring; /* the ring's sequence number that would leave no gap */
	struct stream_counts counts;
};

void stream_init(struct stream *stream, const struct stream_setup *setup, uint32_t cpu);

/* Takes a private copy of a packet from the ring, which claims to hold `event_count` events. */
void stream_write(struct stream *stream, unsigned char *packet, size_t size, uint64_t event_count);

/* Takes the ring's running total, for the next packet to carry. */
void stream_note_losses(struct stream *stream, uint64_t lost_in_ring);

/* Turns a reading of the writers' clock into a time of the trace. */
uint64_t stream_trace_time(const struct stream *stream, uint64_t ring_time);

/* Writes the losses that no packet has carried yet. */
void stream_finish(struct stream *stream);

#endif
