/* The usual write, outside the inline path: one more event, with a short header, in an open packet.
 */
#include "common/ring/writer.h"

#include <errno.h>
#include <sched.h>

/* Copies whole chunks. Not memcpy(), which sanitizers and probes intercept. */
static void copy_chunks(unsigned char *to, const unsigned char *from, size_t size)
{
	for (size_t off = 0; off < size; off += sizeof(ring_chunk))
		*(volatile ring_chunk *)(to + off) = *(const ring_chunk *)(from + off);
}

/* The caller holds the pin, and has seen `head` since it took it. */
static bool commit_pinned(const struct ring_fast *fast, const struct ring *ring, uint64_t head,
			  uint64_t time, const void *base, const unsigned char *body, size_t size)
{
	uint64_t area_idx = ring_head_area_idx(ring, head);
	struct ring_notes *notes = &ring->areas[area_idx].notes;
	struct ring_note last = ring_read_note(notes, ring_note_idx(head));
	unsigned char *to = ring_area_bytes(ring, area_idx) + ring_fill(ring, head);
	uint64_t header = time * fast->time_scale | fast->id_bits;

	if (time - last.time >= fast->gap_limit)
		return false;
	ring_write_note(notes, !ring_note_idx(head),
			(struct ring_note){time, last.event_total + 1});
	__builtin_memcpy(to, &header, sizeof(header));
	to += fast->header_size;
	copy_chunks(to, (const unsigned char *)base + fast->prefix_off, fast->prefix_size);
	copy_chunks(to + fast->prefix_size, body, size);
	RING_HOOK(APPEND_COPIED);
	/* ORDER(commit), release half. */
	return ring_swap(&ring->control->head, head, head + fast->step + size);
}

static bool takes_another(const struct ring *ring, uint64_t head, size_t size)
{
	uint64_t fill = ring_fill(ring, head);

	return !(head & (RING_CLOSED | RING_FROZEN)) && ring_lane(head) != RING_FAST_LANE &&
	       fill > ring->header_size && fill + size + RING_FAST_SLACK < ring->subbuf_size &&
	       ring_lane_bytes(ring, ring_lane(head)) && !(ring->config.flags & RING_CRASH);
}

static bool try_pinned(const struct ring_fast *fast, const struct rseq *rseq, uint64_t time,
		       const void *base, const unsigned char *body, size_t size)
{
	int rseq_cpu = (int)__atomic_load_n(&rseq->cpu_id, __ATOMIC_RELAXED);
	uint32_t cpu = rseq_cpu >= 0 ? rseq_cpu : sched_getcpu();
	const struct ring *ring =
		&fast->rings[cpu < fast->ring_count ? cpu : cpu % fast->ring_count];
	uint64_t head = ring_head(ring);
	struct ring_area *area = &ring->areas[ring_head_area_idx(ring, head)];
	bool done;

	if (!takes_another(ring, head, size) || !ring_try_pin(area))
		return false;
	RING_HOOK(PINNED);
	if ((int)ring->idx != rseq_cpu)
		ring_ask_for_portable_packet(ring, head);
	done = ring_head(ring) == head && commit_pinned(fast, ring, head, time, base, body, size);
	ring_unpin(area);
	return done;
}

bool ring_try_pinned(const struct ring_fast *fast, const struct rseq *rseq, uint64_t time,
		     const void *base, const unsigned char *body, size_t size)
{
	int saved_errno = errno;
	bool done = try_pinned(fast, rseq, time, base, body, size);

	errno = saved_errno;
	return done;
}

bool ring_try_write(const struct ring_fast *fast, struct rseq *rseq, uint64_t time,
		    const void *base, const unsigned char *body, size_t size)
{
	return (size <= RING_FAST_MAX_SIZE &&
		ring_sequence_any(fast, rseq, time, base, body, size)) ||
	       ring_try_pinned(fast, rseq, time, base, body, size);
}
