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

/* Its members are here for ring_try_write() alone. */
struct ring_writer {
	struct ring_fast fast;
	uint32_t compact_id_count; /* 0 unless the header is the recorder's */
	enum ring_header header;
	uint32_t mapped_count;
	bool may_block;
	bool unblocked;
	struct ring *rings;
};

/* Creates a writer for `ring_count` rings, none of them mapped yet. */
int ring_writer_create(uint32_t ring_count, bool may_block, struct ring_writer **writer) MUST_CHECK;

/* Maps ring `idx`. The descriptor stays the caller's, who may close it at once. */
int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd) MUST_CHECK;

/* Whether every ring is mapped. The calls below need that. */
bool ring_writer_is_complete(const struct ring_writer *writer);

void ring_writer_set_header(struct ring_writer *writer, enum ring_header header);

/* The fingerprint of the channel's clock. */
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

#if RING_HAS_RSEQ
RING_DEFINE_APPEND(ring_append_compact, CTF_COMPACT_SIZE, CTF_COMPACT_TIME_BITS)
RING_DEFINE_APPEND(ring_append_large, CTF_LARGE_SIZE, 32)
RING_DEFINE_APPEND(ring_append_heartbeat, CTF_HEARTBEAT_SIZE, 32)
#endif

/* The short header that an ID takes. */
enum ring_form {
	RING_FORM_COMPACT,
	RING_FORM_LARGE,
	RING_FORM_HEARTBEAT,
	RING_FORM_NONE,
};

static ALWAYS_INLINE enum ring_form ring_form_of(const struct ring_writer *writer, uint32_t id)
{
	if (likely(id - CTF_COMPACT_FIRST_ID < writer->compact_id_count))
		return RING_FORM_COMPACT;
	if (unlikely(id >= CTF_LARGE_ESCAPE))
		return RING_FORM_NONE;
	return writer->header == RING_HEADER_LARGE ? RING_FORM_LARGE : RING_FORM_HEARTBEAT;
}

/* What comes before the time in a short header. */
static ALWAYS_INLINE uint64_t ring_id_bits(enum ring_form form, uint32_t id)
{
	return form == RING_FORM_HEARTBEAT ? id << 8 | CTF_HEARTBEAT_32 : id;
}

/* ring_try_write(), for a caller that has read the clock and worked out the header. */
static ALWAYS_INLINE bool ring_try_write_as(const struct ring_fast *fast, enum ring_form form,
					    struct rseq *rseq, uint64_t time,
					    const uint64_t *id_bits, const unsigned char *body,
					    size_t size)
{
#if RING_HAS_RSEQ
	if (likely(form == RING_FORM_COMPACT))
		return ring_append_compact(fast, rseq, time, id_bits, body, size);
	if (form == RING_FORM_LARGE)
		return ring_append_large(fast, rseq, time, id_bits, body, size);
	if (form == RING_FORM_HEARTBEAT)
		return ring_append_heartbeat(fast, rseq, time, id_bits, body, size);
#else
	(void)fast, (void)form, (void)rseq, (void)time, (void)id_bits, (void)body, (void)size;
#endif
	return false;
}

/* One attempt on the fast path. On false nothing happened: call ring_write(). */
static ALWAYS_INLINE bool ring_try_write(const struct ring_writer *writer, struct rseq *rseq,
					 const struct clock_source *clock, uint32_t id,
					 unsigned char *body, size_t size)
{
	uint64_t time = RING_HAS_RSEQ ? clock_now(clock) : 0;
	enum ring_form form = ring_form_of(writer, id);
	uint64_t id_bits = ring_id_bits(form, id);

	return ring_try_write_as(&writer->fast, form, rseq, time, &id_bits, body, size);
}

/* Records the event or counts it as lost. `cpu` is a getcpu plugin's answer, or -1. */
void ring_write(const struct ring_writer *writer, struct rseq *rseq,
		const struct clock_source *clock, uint32_t id, unsigned char *body, size_t size,
		int cpu);

/* Closes each ring's open packet. `clock` is the channel's. */
void ring_writer_flush(const struct ring_writer *writer, const struct clock_source *clock);

void ring_count_lost(const struct ring_writer *writer, enum ring_loss reason);

#endif
