/* The application's side of a channel: one ring for each CPU. */
#ifndef COMMON_RING_WRITER_H
#define COMMON_RING_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/ring/rseq.h"

/* A write may overwrite this much before its body, and read this much past its end. */
#define RING_HEADROOM 16
#define RING_TAILROOM 32

/* How an event's ID and time stamp are written. */
enum ring_header {
	RING_HEADER_LARGE,    /* lttng-sessiond's: 6 or 14 bytes */
	RING_HEADER_RECORDER, /* ours: 4 bytes for IDs 8 to 127, else a heartbeat header */
};

struct ring_writer {
	struct ring_control **controls; /* of `rings`, packed for the inline path */
	uint32_t ring_count;
	enum ring_header header;
	uint32_t mapped_count;
	bool may_block;
	bool unblocked;
	struct ring *rings;
	const struct ring *first_mapped;
};

/* Creates a writer for `ring_count` rings, none of them mapped yet. */
int ring_writer_create(uint32_t ring_count, bool may_block, struct ring_writer **writer) MUST_CHECK;

/* Maps ring `idx`. The descriptor stays the caller's, who may close it at once. */
int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd) MUST_CHECK;

/* Takes the page faults of a mapped ring now, as far as memory allows. */
void ring_writer_populate(struct ring_writer *writer, uint32_t idx);

/* Whether every ring is mapped. The calls below need that. */
bool ring_writer_is_complete(const struct ring_writer *writer);

void ring_writer_set_header(struct ring_writer *writer, enum ring_header header);

/* The fingerprint of the channel's clock. */
uint64_t ring_writer_clock(const struct ring_writer *writer);

/* Makes blocked writers give up, so that a grace period can end. */
void ring_writer_unblock(struct ring_writer *writer, bool unblocked);

void ring_writer_destroy(struct ring_writer *writer);

/* False if no thread will have an rseq area. The first call reads the environment. */
bool ring_expects_rseq(void);

/* Room for a struct rseq of the first size, which later kernel headers let grow. */
struct ring_rseq_area {
	_Alignas(32) unsigned char bytes[32];
};

/*
 * The calling thread's rseq area: glibc's, or `area` where glibc is too old to know rseq. That must
 * be zeroed, and last as long as the thread.
 * Never NULL: without rseq it is an area whose CPU matches no ring. Call it once a thread.
 * Async-signal-safe once a writer exists.
 */
struct rseq *ring_thread_rseq(struct ring_rseq_area *area);

/* That area whose CPU matches no ring: it forces the portable path. */
struct rseq *ring_no_rseq(void);

/* The sizes of the parts of an event that do not vary. */
struct ring_shape {
	size_t prefix_off;
	size_t prefix_size;
	size_t word_size; /* for the sequences that take a word */
};

/* Works out the inline path's constants. False if the ID has no short header. */
bool ring_fast_init(struct ring_fast *fast, const struct ring_writer *writer, uint32_t id,
		    struct ring_shape shape) MUST_CHECK;

/* One attempt to add an event to an open portable packet. On false nothing happened. */
bool ring_try_pinned(const struct ring_fast *fast, const struct rseq *rseq, uint64_t time,
		     const void *base, const unsigned char *body, size_t size);

/* One attempt to add an event to any open packet. On false nothing happened: call ring_write(). */
bool ring_try_write(const struct ring_fast *fast, struct rseq *rseq, uint64_t time,
		    const void *base, const unsigned char *body, size_t size);

/* Records the event or counts it as lost. `cpu` is a getcpu plugin's answer, or -1. */
void ring_write(const struct ring_writer *writer, struct rseq *rseq,
		const struct clock_source *clock, uint32_t id, unsigned char *body, size_t size,
		int cpu);

/* Closes each ring's open packet. `clock` is the channel's. */
void ring_writer_flush(const struct ring_writer *writer, const struct clock_source *clock);

void ring_count_lost(const struct ring_writer *writer, enum ring_loss reason);

#endif
