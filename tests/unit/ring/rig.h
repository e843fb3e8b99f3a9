/* A channel without a daemon, and a decoder that checks every packet against the promises. */
#ifndef TESTS_UNIT_RING_RIG_H
#define TESTS_UNIT_RING_RIG_H

#include "common/ring/reader.h"
#include "common/ring/writer.h"
#include "tests/unit/unit.h"

#define RIG_SUBBUF_SIZE 4096
#define RIG_MAX_AUTHORS 16
#define RIG_SMALL 24 /* the least body: its size, author, number and earliest time */

enum path {
	PATH_RSEQ, /* or portable, where there is no rseq */
	PATH_PORTABLE,
	PATH_COUNT,
};

struct rig_options {
	uint32_t flags;
	uint32_t slot_shift;
	uint32_t subbuf_shift; /* 0: RIG_SUBBUF_SIZE */
	int64_t blocking_timeout_us;
	enum ring_header header;
	uint8_t gap_shift;
	bool keeps_lock;
	bool all_cpus; /* else the caller is pinned, and uses one ring */
	bool real_clock;
};

struct rig_stream {
	struct ring_reader reader;
	int fd;
	uint64_t time;
	uint64_t next_seq;
	uint64_t lost;
	uint64_t next_number[RIG_MAX_AUTHORS];
};

/* Children of fork() share it. */
struct rig_shared {
	uint64_t time; /* the fake clock */
	uint64_t tick; /* added at each reading */
	uint64_t attempted[RIG_MAX_AUTHORS];
};

struct rig {
	struct rig_options options;
	const struct clock_source *clock;
	struct rig_shared *shared;
	struct ring_writer *writer;
	uint32_t stream_count;
	struct rig_stream *streams;
	struct rig_stream *own; /* the pinned caller's */
	uint32_t id;            /* of the events to write */
	uint64_t read[RIG_MAX_AUTHORS];
	uint64_t packet_count;
	uint64_t skipped_packets;
	uint64_t event_bytes;
};

extern struct rig rig;

/* Called at each hook point, if set. */
extern void (*rig_hook)(enum ring_hook point);

void rig_start(struct rig_options options);
void rig_stop(void);
struct rseq *rig_rseq(void);
bool rig_has_rseq(void);

/* Moves the calling thread off the ring's CPU, or back. False if there is no other CPU. */
bool rig_leave_cpu(void);
void rig_return_to_cpu(void);

/* Lets the calling thread, and so its fences' visitors, run on any CPU again. */
void rig_roam(void);

/* ring_try_write(), now. */
bool rig_try_write(struct rseq *rseq, const unsigned char *body, size_t size);

/* Async-signal-safe. An author is one thread, handler or process. */
void rig_write(enum path path, unsigned int author, size_t size);
void rig_write_many(enum path path, unsigned int author, unsigned int count);

void rig_flush(bool final);

/* Checks and consumes every closed packet. */
void rig_drain(void);

/* Flushes and drains, then checks that read + lost = attempted. Returns the events lost. */
uint64_t rig_settle(void);

uint64_t rig_lost(enum ring_loss reason);

#endif
