#include "common/ring/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Honest writers cost the reader a few attempts. Only a scribbler can use them all up. */
#define MAX_ATTEMPTS 64

int ring_reader_init(struct ring_reader *reader, const struct ring_config *config, uint32_t idx,
		     int fd, const struct clock_source *clock)
{
	int error;

	/* Readers of CTF take an end time of 0 for a packet that was never closed. */
	*reader = (struct ring_reader){.end_time = ring_max(clock_now(clock), 1)};
	error = ring_create(&reader->ring, config, idx, fd);
	if (!error)
		reader->ring.control->floor = reader->end_time;
	return error;
}

void ring_reader_fini(struct ring_reader *reader)
{
	ring_unmap(&reader->ring);
	free(reader->copy);
	reader->copy = NULL;
}

static bool overwrites(const struct ring_reader *reader)
{
	return reader->ring.config.flags & RING_OVERWRITE;
}

static uint64_t position(const struct ring_reader *reader, uint64_t seq)
{
	return seq << reader->ring.config.subbuf_shift;
}

static void publish_consumed(const struct ring_reader *reader)
{
	struct ring_control *control = reader->ring.control;
	uint64_t pos = position(reader, reader->consumed_seq);

	if (overwrites(reader)) {
		ring_raise(&control->consumed_pos, pos);
		return;
	}
	/* ORDER(slot-reuse), release half; the acquire half is in ring_has_room(). */
	if (__atomic_exchange_n(&control->consumed_pos, pos, __ATOMIC_RELEASE) != pos &&
	    reader->ring.config.blocking_timeout_us)
		/* ORDER(room), release half. */
		futex_post(&control->room, FUTEX_ACROSS_PROCESSES);
}

/* Returns the head, after replacing one that no honest writer can have left. */
static uint64_t sync_head(struct ring_reader *reader)
{
	const struct ring *ring = &reader->ring;
	/* ORDER(commit), acquire half. ORDER(close), acquire half. */
	uint64_t head = ring_head(ring);
	uint64_t seq = ring_seq(ring, head);
	uint64_t opened = seq + !(head & RING_CLOSED);
	bool lapped = opened > reader->consumed_seq + ring->slot_count;

	if (unlikely(__atomic_load_n(&ring->control->lost_tail, __ATOMIC_RELAXED))) {
		__atomic_store_n(&ring->control->lost_tail, 0, __ATOMIC_RELAXED);
		reader->damaged_count++;
	}
	if (seq < reader->produced_seq || (lapped && !overwrites(reader))) {
		head = RING_CLOSED | position(reader, reader->produced_seq);
		__atomic_store_n(&ring->control->head, head, __ATOMIC_SEQ_CST);
		reader->damaged_count++;
		reader->open_fill = 0;
		return head;
	}
	if (lapped)
		reader->consumed_seq = opened - ring->slot_count;
	reader->produced_seq = seq;
	reader->open_fill = head & RING_CLOSED ? 0 : ring_fill(ring, ring_last_commit(ring, head));
	if (seq > 0)
		reader->event_total = ring_load(&ring_descriptor(ring, seq - 1)->event_total);
	return head;
}

void ring_reader_sync(struct ring_reader *reader)
{
	sync_head(reader);
}

static bool is_available(const struct ring_reader *reader, uint64_t seq)
{
	return seq >= reader->consumed_seq && seq < reader->produced_seq;
}

/* Fills in what the descriptor says. False if that cannot be true of packet `seq`. */
static bool describe(const struct ring_reader *reader, uint64_t seq, struct ring_packet *packet)
{
	const struct ring *ring = &reader->ring;
	const struct ring_descriptor *descriptor = ring_descriptor(ring, seq);
	uint64_t end = ring_load(&descriptor->end);
	uint64_t size = end / 8 - position(reader, seq);
	unsigned int lane = end % 8;

	*packet =
		(struct ring_packet){.header = ring_blank_header(ring), .size = ring->header_size};
	packet->header.seq = seq;
	if (size < ring->header_size || size >= ring->subbuf_size || lane >= RING_LANES)
		return false;
	packet->bytes = ring_area_bytes(ring, ring_area_idx(ring, lane, seq));
	packet->size = size;
	packet->header.begin_time = ring_load(&descriptor->begin_time);
	packet->header.end_time = ring_load(&descriptor->end_time);
	packet->header.lost_total = ring_load(&descriptor->lost_total);
	packet->event_count = ring_load(&descriptor->event_total);
	if (seq > 0)
		packet->event_count -= ring_load(&ring_descriptor(ring, seq - 1)->event_total);
	if (packet->event_count > size)
		packet->event_count = 0;
	return true;
}

static bool needs_copy(const struct ring_reader *reader, const struct ring_packet *packet)
{
	if (packet->size == reader->ring.header_size)
		return reader->pads;
	/* Writers may reuse the slot, or truncate the file, while the caller is using the bytes. */
	return reader->ring.config.flags & (RING_OVERWRITE | RING_CRASH);
}

static int take_copy(struct ring_reader *reader, struct ring_packet *packet)
{
	unsigned char *place = packet->size == reader->ring.header_size ? reader->blank : NULL;

	if (!place && !reader->copy)
		reader->copy = malloc(reader->ring.subbuf_size);
	place = place ?: reader->copy;
	if (!place)
		return -ENOMEM;
	packet->bytes = memcpy(place, packet->bytes, packet->size);
	return 0;
}

static void pad(const struct ring_reader *reader, struct ring_packet *packet)
{
	uint64_t step = getpagesize();

	if (step > reader->ring.subbuf_size)
		step = reader->ring.subbuf_size;
	packet->padding_size = -packet->size & (step - 1);
	memset((unsigned char *)packet->bytes + packet->size, 0, packet->padding_size);
}

static int acquire(struct ring_reader *reader, uint64_t seq)
{
	struct ring_packet *packet = &reader->packet;
	bool intact = describe(reader, seq, packet);

	reader->copy_is_valid = false;
	RING_HOOK(READ_DESCRIBED);
	/* An empty packet leaves its area untouched, so an idle CPU costs no memory. */
	if (packet->size == reader->ring.header_size)
		packet->bytes = (const unsigned char *)&packet->header;
	if (needs_copy(reader, packet) && take_copy(reader, packet))
		return -ENOMEM;
	if (reader->pads)
		pad(reader, packet);
	/* ORDER(overwrite), second half: had a writer touched the slot, the head would show it. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	sync_head(reader);
	if (!is_available(reader, seq))
		return -EAGAIN;
	if (!intact) {
		/* Descriptors only rise, so this one would stay wrong for good. */
		memset(ring_descriptor(&reader->ring, seq), 0, sizeof(struct ring_descriptor));
		reader->damaged_count++;
	}
	reader->copy_is_valid = true;
	return 0;
}

/* Whatever shared memory said, times and losses never go back along the stream. */
static void finish_header(struct ring_reader *reader)
{
	struct ring_packet *packet = &reader->packet;
	struct ctf_packet_header *header = &packet->header;
	bool empty = packet->size == reader->ring.header_size;

	if (header->begin_time < reader->end_time || (header->seq == 0 && empty))
		header->begin_time = reader->end_time;
	header->end_time = ring_max(header->end_time, header->begin_time);
	header->content_bits = packet->size * 8;
	header->packet_bits = (packet->size + packet->padding_size) * 8;
	header->lost_total = ctf_reportable_losses(
		header->seq, ring_max(header->lost_total, reader->lost_reported));
	if (packet->bytes != (const unsigned char *)header)
		memcpy((unsigned char *)packet->bytes, header, reader->ring.header_size);
}

int ring_reader_get(struct ring_reader *reader, uint64_t seq)
{
	sync_head(reader);
	if (!is_available(reader, seq))
		return -EAGAIN;
	/* Most packets are got twice, the first time only to peek. */
	if (!reader->copy_is_valid || reader->packet.header.seq != seq) {
		int error = acquire(reader, seq);

		if (error)
			return error;
	}
	finish_header(reader);
	return 0;
}

int ring_reader_get_next(struct ring_reader *reader)
{
	int error = -EAGAIN;

	for (int attempt = 0; attempt < MAX_ATTEMPTS && error == -EAGAIN; attempt++) {
		sync_head(reader);
		if (reader->consumed_seq == reader->produced_seq)
			break;
		error = ring_reader_get(reader, reader->consumed_seq);
	}
	return error;
}

/* Goes on until packet `seq` is closed, or there is no room to open it. */
static void close_through(struct ring_reader *reader, const struct clock_source *clock,
			  uint64_t seq)
{
	struct ring *ring = &reader->ring;

	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		uint64_t head = sync_head(reader);

		if (reader->produced_seq > seq)
			return;
		if (head & RING_CLOSED) {
			enum ring_step step =
				ring_open(ring, clock, head, RING_FAST_LANE, RING_FROZEN);

			if (step != RING_STEP_DONE && step != RING_STEP_RETRY)
				return;
		} else if (!(head & RING_FROZEN)) {
			ring_freeze(ring);
		} else if (ring_is_lent(head)) {
			ring_seal(ring, head, ring_fence);
		} else {
			ring_close(ring, clock, head);
		}
	}
}

/* A flush found a loss that no remaining packet will carry: the first never does. */
static void report_loss(struct ring_reader *reader, const struct clock_source *clock)
{
	uint64_t seq = reader->produced_seq;

	if (reader->lost_reported >= reader->lost_at_flush ||
	    (reader->consumed_seq < seq && seq > 1))
		return;
	close_through(reader, clock, seq);
	/* One packet is enough: if the total was garbage, none will ever reach it. */
	if (reader->produced_seq > seq)
		reader->lost_at_flush = 0;
}

void ring_reader_consume(struct ring_reader *reader, const struct clock_source *clock)
{
	const struct ctf_packet_header *header = &reader->packet.header;

	reader->consumed_seq = ring_max(reader->consumed_seq, header->seq + 1);
	reader->end_time = header->end_time;
	reader->lost_reported = header->lost_total;
	publish_consumed(reader);
	sync_head(reader);
	report_loss(reader, clock);
}

void ring_reader_clear(struct ring_reader *reader)
{
	sync_head(reader);
	reader->consumed_seq = reader->produced_seq;
	publish_consumed(reader);
}

/* With the area's pin held: true if packet `seq` is unopened, and its opener will see the pin. */
static bool keep_out(const struct ring *ring, uint64_t seq)
{
	/* ORDER(reclaim), first half: after the pin is taken. */
	const uint64_t head = ring_head(ring), fill_mask = ring->subbuf_size - 1;

	if (ring_seq(ring, head) != seq)
		return ring_seq(ring, head) < seq;
	return (head & RING_CLOSED) && ring_swap(&ring->control->head, head,
						 (head & ~fill_mask) | ((head + 1) & fill_mask));
}

/* Where a page is larger than an area, the pages that it shares stay. */
static int punch(const struct ring *ring, uint64_t area_idx)
{
	const uintptr_t page_size = getpagesize();
	unsigned char *bytes = ring_area_bytes(ring, area_idx);
	const size_t skip = -(uintptr_t)bytes & (page_size - 1);
	uint64_t *backing = &ring->areas[area_idx].backing;
	int result = -ENOENT;

	if (skip + page_size <= ring->subbuf_size)
		result = madvise(bytes + skip, (ring->subbuf_size - skip) & -page_size, MADV_REMOVE)
				 ? -errno
				 : 0;
	__atomic_store_n(backing, (ring_load(backing) / RING_BACKING_ERA + 1) * RING_BACKING_ERA,
			 __ATOMIC_SEQ_CST);
	return result;
}

/* Empties the area that packet `next_seq` would use, unless that has been opened. */
static int empty_area(struct ring_reader *reader, uint64_t next_seq, unsigned int lane)
{
	const struct ring *ring = &reader->ring;
	const uint64_t area_idx = ring_area_idx(ring, lane, next_seq);
	int result = -ENOENT;

	if (!ring_try_pin(&ring->areas[area_idx]))
		return result;
	if (keep_out(ring, next_seq)) {
		RING_HOOK(CLAIMED);
		if (next_seq >= reader->consumed_seq + ring->slot_count) {
			reader->consumed_seq = next_seq - ring->slot_count + 1;
			publish_consumed(reader);
		}
		result = punch(ring, area_idx);
	}
	ring_unpin(&ring->areas[area_idx]);
	return result;
}

int ring_reader_reclaim(struct ring_reader *reader, uint64_t seq, unsigned int lane)
{
	sync_head(reader);
	return seq < reader->produced_seq ? empty_area(reader, seq + reader->ring.slot_count, lane)
					  : -ENOENT;
}

void ring_reader_reclaim_unused(struct ring_reader *reader, unsigned int lane)
{
	for (uint64_t seq = reader->produced_seq; seq < reader->ring.slot_count; seq++)
		empty_area(reader, seq, lane);
}

void ring_reader_flush(struct ring_reader *reader, const struct clock_source *clock, bool final)
{
	uint64_t head = sync_head(reader);
	uint64_t seq = reader->produced_seq;

	/* This also repairs the word, should a program have written over it. */
	publish_consumed(reader);
	reader->lost_at_flush = ring_lost_total(&reader->ring);
	if (!(head & RING_CLOSED) || !ring_prepare_open(&reader->ring, clock, head) || final ||
	    seq == 0)
		close_through(reader, clock, seq);
	report_loss(reader, clock);
}
