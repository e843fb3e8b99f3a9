/* The rings that traced processes write, and the threads that empty them into a sink. */
#ifndef CLI_RECORD_BUFFERS_H
#define CLI_RECORD_BUFFERS_H

#include "cli/record/options.h"
#include "cli/record/scheduling.h"
#include "cli/record/stream.h"
#include "liblttng-ust-ctl/core/consumer.h"

struct buffers;

/* Sums over the streams. Counts are of events, unless their name says otherwise. */
struct totals {
	uint64_t events;
	uint64_t lost; /* for any cause */
	uint64_t lost_damaged;
	uint64_t lost_unwritten;
	uint64_t lost_unshown; /* by --live, with no trace to have them */
	uint64_t left_out;     /* as was asked for; these and the lost are not among `events` */
	uint64_t damaged_packets;
	uint64_t id_bits;             /* as in struct packet */
	uint64_t doubtful;            /* see ticks.h */
	struct sched_totals switches; /* which the counts above include */
	struct stream_totals rings;   /* only after buffers_finish() */
	uint64_t last_time;           /* the same */
};

/* Takes over `sched`, which may be NULL. Prints the cause and returns NULL on failure. */
struct buffers *buffers_create(const struct options *options, const struct stream_setup *setup,
			       struct sched *sched);

/* Gives a process the rings. Returns the channel's handle there, or a negative errno. */
int buffers_send(const struct buffers *buffers, int sock, int session);

/* With --snapshot: writes what the rings hold that no earlier snapshot has written. */
void buffers_snapshot(struct buffers *buffers);

struct totals buffers_totals(const struct buffers *buffers);

/* Writes all that is left, and frees the buffers. */
struct totals buffers_finish(struct buffers *buffers);

#endif
