/* The application's side of a channel: one ring for each CPU. */
#ifndef COMMON_RING_WRITER_H
#define COMMON_RING_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/clock.h"
#include "common/compiler.h"

/* A write may overwrite this much before its body, and read this much past its end. */
#define RING_HEADROOM 16
#define RING_TAILROOM 32

/* How an event's ID and time stamp are written. */
enum ring_header {
	RING_HEADER_LARGE,    /* lttng-sessiond's: 6 or 14 bytes */
	RING_HEADER_RECORDER, /* ours: 4 bytes for IDs 8 to 127, else a heartbeat header */
};

enum ring_loss {
	RING_LOSS_FULL,
	RING_LOSS_TOO_BIG,
	RING_LOSS_NO_MEMORY,
	RING_LOSS_CLOCK,      /* the writer's clock is not the channel's */
	RING_LOSS_UNDECLARED, /* the daemon gave the event no ID */
	RING_LOSS_COUNT,
};

struct ring_writer;
struct rseq;

/* Creates a writer for `ring_count` rings, none of them mapped yet. */
int ring_writer_create(uint32_t ring_count, bool may_block, struct ring_writer **writer) MUST_CHECK;

/* Maps ring `idx`. The descriptor stays the caller's, who may close it at once. */
int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd) MUST_CHECK;

/* Whether every ring is mapped. The calls below need that. */
bool ring_writer_is_complete(const struct ring_writer *writer);

void ring_writer_set_header(struct ring_writer *writer, enum ring_header header);

/* The clock_source fingerprint of the process that created the rings. */
uint64_t ring_writer_clock(const struct ring_writer *writer);

/* Makes blocked writers give up, so that a grace period can end. */
void ring_writer_unblock(struct ring_writer *writer, bool unblocked);

void ring_writer_destroy(struct ring_writer *writer);

/*
 * The calling thread's rseq area, registered if glibc did not. Never NULL: without rseq it is
 * an area whose CPU matches no ring. Async-signal-safe. Call it once a thread.
 */
struct rseq *ring_thread_rseq(void);

/* That area whose CPU matches no ring: it forces the portable path. */
struct rseq *ring_no_rseq(void);

/* One attempt on the fast path. On false nothing happened: call ring_write(). */
bool ring_try_write(const struct ring_writer *writer, struct rseq *rseq,
		    const struct clock_source *clock, uint32_t id, unsigned char *body,
		    size_t size);

/* Records the event or counts it as lost. `cpu` is a getcpu plugin's answer, or -1. */
void ring_write(const struct ring_writer *writer, struct rseq *rseq,
		const struct clock_source *clock, uint32_t id, unsigned char *body, size_t size,
		int cpu);

void ring_count_lost(const struct ring_writer *writer, enum ring_loss reason);

#endif
