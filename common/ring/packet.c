/*
 * Opening and closing packets. Any number of threads may try at once.
 *
 * Each reads its values, raises the floor, sees the head unchanged, and only then raises the
 * descriptor. A loser's time was thus in the floor before the winner's swap: however late its
 * raise lands, it stays within the packet's bounds, or a later lap has already passed it.
 */
#include "common/ring/ring.h"

#include <string.h>

static uint64_t stamp(const struct ring *ring, const struct clock_source *clock, uint64_t least)
{
	uint64_t time =
		ring_max(clock_now(clock), ring_max(least, ring_load(&ring->control->floor)));

	/* ORDER(floor), first half: before the head is seen unchanged. */
	ring_raise(&ring->control->floor, time);
	return time;
}

bool ring_has_room(const struct ring *ring, uint64_t seq)
{
	uint64_t consumed_pos;

	if (seq == ring_seq(ring, RING_POS_MASK))
		return false;
	if (ring->config.flags & RING_OVERWRITE)
		return true;
	/* ORDER(slot-reuse), acquire half: or we could overwrite bytes that are being read. */
	consumed_pos = __atomic_load_n(&ring->control->consumed_pos, __ATOMIC_ACQUIRE);
	return seq - ring_seq(ring, consumed_pos) < ring->slot_count;
}

bool ring_prepare_open(const struct ring *ring, const struct clock_source *clock, uint64_t head)
{
	uint64_t time = stamp(ring, clock, 0);

	RING_HOOK(OPEN_STAMPED);
	if (ring_head(ring) != head)
		return false;
	ring_raise(&ring_descriptor(ring, ring_seq(ring, head))->begin_time, time);
	return true;
}

enum ring_step ring_open(struct ring *ring, const struct clock_source *clock, uint64_t head,
			 unsigned int lane, uint64_t flags)
{
	uint64_t seq = ring_seq(ring, head);
	uint64_t size = flags & RING_FROZEN ? ring->header_size : ring->subbuf_size;
	uint64_t opened =
		flags | ring_route(lane) | seq << ring->config.subbuf_shift | ring->header_size;

	/* Against a stale head, the reader may be ahead, which looks like no room. */
	if (!ring_has_room(ring, seq))
		return ring_head(ring) == head ? RING_STEP_FULL : RING_STEP_RETRY;
	/* Only the reader pins a fast area. ORDER(reclaim), second half. */
	if (lane == RING_FAST_LANE && !(flags & RING_FROZEN) && ring_is_pinned(ring, lane, seq))
		return ring_head(ring) == head ? RING_STEP_PINNED : RING_STEP_RETRY;
	if ((ring->config.flags & RING_RESERVE) &&
	    !ring_back(ring, ring_area_idx(ring, lane, seq), size))
		return RING_STEP_NO_MEMORY;
	if (!ring_prepare_open(ring, clock, head))
		return RING_STEP_RETRY;
	RING_HOOK(OPEN_PREPARED);
	if (!ring_swap(&ring->control->head, head, opened))
		return RING_STEP_RETRY;
	RING_HOOK(OPENED);
	return RING_STEP_DONE;
}

void ring_freeze(const struct ring *ring)
{
	__atomic_fetch_or(&ring->control->head, RING_FROZEN, __ATOMIC_SEQ_CST);
}

struct ring_note ring_last_note(const struct ring *ring, uint64_t head)
{
	uint64_t seq = ring_seq(ring, head);

	if (ring_fill(ring, head) > ring->header_size)
		/* ORDER(note-reuse), second half: before the head is seen unchanged. */
		return ring_read_note(ring_notes(ring, head), ring_note_idx(head));
	return (struct ring_note){ring_load(&ring_descriptor(ring, seq)->begin_time),
				  ring_load(&ring_descriptor(ring, seq - 1)->event_total)};
}

bool ring_close(struct ring *ring, const struct clock_source *clock, uint64_t head)
{
	uint64_t seq = ring_seq(ring, head);
	struct ring_descriptor *descriptor = ring_descriptor(ring, seq);
	struct ring_note last;
	uint64_t lost_total;
	uint64_t time;

	RING_HOOK(CLOSE_BEGUN);
	last = ring_last_note(ring, head);
	lost_total = ring_lost_total(ring);
	time = stamp(ring, clock, last.time);
	if (ring_head(ring) != head)
		return false;
	RING_HOOK(CLOSE_CHECKED);
	ring_raise(&descriptor->end_time, time);
	ring_raise(&descriptor->end, (head & RING_POS_MASK) * 8 + ring_lane(head));
	ring_raise(&descriptor->event_total, last.event_total);
	ring_raise(&descriptor->lost_total, lost_total);
	if (ring->config.flags & RING_CRASH)
		ring_crash_publish(ring, head);
	RING_HOOK(CLOSE_PREPARED);
	/* ORDER(close), release half. */
	if (!ring_swap(&ring->control->head, head,
		       RING_CLOSED | (seq + 1) << ring->config.subbuf_shift))
		return false;
	RING_HOOK(CLOSED);
	return true;
}

uint64_t ring_lost_total(const struct ring *ring)
{
	uint64_t total = 0;

	for (int reason = 0; reason < RING_LOSS_COUNT; reason++)
		total += ring_load(&ring->control->lost[reason]);
	return total;
}

struct ctf_packet_header ring_blank_header(const struct ring *ring)
{
	struct ctf_packet_header header = {
		.magic = CTF_PACKET_MAGIC,
		.stream_id = ring->config.stream_id,
		.stream_instance_id = ring->idx,
		.cpu_id = ring->idx,
	};

	memcpy(header.uuid, ring->config.uuid, sizeof(header.uuid));
	return header;
}
