/* Checking the events in a packet. See doc/trace-format.md. */
#ifndef CLI_RECORD_PACKET_H
#define CLI_RECORD_PACKET_H

#include <stdatomic.h>

#include "cli/record/ticks.h"
#include "cli/record/sink.h"
#include "common/schema/steps.h"
#include "common/ctf/format.h"

/* By event ID. An entry is stored, with release, once the event's metadata is in the sink. */
struct layout_table {
	const struct step *_Atomic layouts[CTF_ID_LIMIT];
};

/* The sound events at the start of a packet. */
struct packet_scan {
	size_t size;
	uint64_t event_count;
	uint64_t doubtful_count; /* see ticks.h */
	uint64_t id_bits;        /* as in struct packet */
};

/*
 * Walks `size` untrusted bytes of events, and stops before the first that a reader would reject:
 * one with an unknown ID, a time outside the packet's, or an end past the last byte.
 */
struct packet_scan packet_scan(const struct layout_table *table, const unsigned char *events,
			       size_t size, uint64_t time_begin, uint64_t time_end);

/* The same, and turns the packet's times and those of the sound events from ticks into nanoseconds.
 */
struct packet_scan packet_restamp(const struct layout_table *table, unsigned char *events,
				  size_t size, uint64_t *time_begin, uint64_t *time_end,
				  struct tick_map *ticks);

#endif
