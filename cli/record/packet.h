/* Packets as they are on disk, and checking the events in one. See doc/trace-format.md. */
#ifndef CLI_RECORD_PACKET_H
#define CLI_RECORD_PACKET_H

#include <stdatomic.h>

#include "cli/record/layout.h"

#define PACKET_MAGIC 0xC1FC1FC1
#define EVENT_ID_LIMIT 65536
#define STREAM_FILE_PREFIX "channel0_"

struct packet_header {
	uint32_t magic;
	unsigned char uuid[16];
	uint32_t stream_id;
	uint64_t stream_instance_id;
	uint64_t timestamp_begin;
	uint64_t timestamp_end;
	uint64_t content_bits;
	uint64_t packet_bits;
	uint64_t sequence_number;
	uint64_t events_discarded;
	uint32_t cpu_id;
} __attribute__((packed));

_Static_assert(sizeof(struct packet_header) == 84, "the metadata declares this layout");

/* By event ID. An entry is stored, with release, once the event's metadata is on disk. */
struct layout_table {
	const struct layout *_Atomic layouts[EVENT_ID_LIMIT];
};

/* The sound events at the start of a packet. */
struct packet_scan {
	size_t size;
	uint64_t event_count;
};

/*
 * Walks `size` untrusted bytes of events, and stops before the first that a reader would reject:
 * one with an unknown ID, a time outside the packet's, or an end past the last byte.
 */
struct packet_scan packet_scan(const struct layout_table *table, const unsigned char *events,
			       size_t size, uint64_t time_begin, uint64_t time_end);

#endif
