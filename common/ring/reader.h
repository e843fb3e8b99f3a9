/*
 * The daemon's side of one ring. One thread at a time may use a reader.
 *
 * It keeps its own positions, and checks each value that it takes from shared memory. Where the
 * file can be truncated, any call may raise SIGBUS, and may be abandoned at that point.
 */
#ifndef COMMON_RING_READER_H
#define COMMON_RING_READER_H

#include "common/ring/ring.h"

struct ring_packet {
	struct ctf_packet_header header;
	const unsigned char *bytes; /* starts with the header */
	uint64_t size;
	uint64_t padding_size; /* zeros that follow */
	uint64_t event_count;
};

struct ring_reader {
	struct ring ring;
	bool pads; /* packets fill whole pages; set it before the first get */
	uint64_t consumed_seq;
	uint64_t produced_seq;
	uint64_t open_fill;   /* of the packet after those, or 0 */
	uint64_t event_total; /* in the packets before `produced_seq` */
	uint64_t end_time;    /* of the last packet consumed; before that, the ring's creation */
	uint64_t lost_reported;
	uint64_t lost_at_flush;
	uint64_t damaged_count;
	struct ring_packet packet; /* the last one got */
	unsigned char *copy;  /* a sub-buffer; an owner that lends one takes it back before fini */
	unsigned char *blank; /* a page that is lent for empty packets, or NULL */
	bool copy_is_valid;
};

int ring_reader_init(struct ring_reader *reader, const struct ring_config *config, uint32_t idx,
		     int fd, const struct clock_source *clock) MUST_CHECK;
void ring_reader_fini(struct ring_reader *reader);

/* Brings the positions up to date. */
void ring_reader_sync(struct ring_reader *reader);

/* Fills `packet` with a closed one. -EAGAIN if it is not there, or no longer. */
int ring_reader_get(struct ring_reader *reader, uint64_t seq) MUST_CHECK;
int ring_reader_get_next(struct ring_reader *reader) MUST_CHECK;

/* Frees the last packet got, and those before it. */
void ring_reader_consume(struct ring_reader *reader, const struct clock_source *clock);

/*
 * Gives back the memory of the area where closed packet `seq` was, or might have been, in a lane.
 * The packet and those before it are then gone, read or not. -ENOENT if writers need the area.
 */
int ring_reader_reclaim(struct ring_reader *reader, uint64_t seq, unsigned int lane);

/* The same for the slots that no packet has reached yet. */
void ring_reader_reclaim_unused(struct ring_reader *reader, unsigned int lane);

/* Frees every closed packet. */
void ring_reader_clear(struct ring_reader *reader);

/*
 * Closes the open packet. With none open it makes an empty one if `final`, if the ring has never
 * had one, or if a loss needs reporting. No later packet or event will be older than this call.
 */
void ring_reader_flush(struct ring_reader *reader, const struct clock_source *clock, bool final);

#endif
