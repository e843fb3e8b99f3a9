/*
 * The tables and in-slot headers that lttng-crash reads from a ring's file.
 *
 * It is shown every packet as still open, so it fills in the sizes itself, and the end time stays
 * 0. Every field that remains is constant or only rises, which makes a late publisher harmless.
 */
#include "common/ring/ring.h"

#include <string.h>

struct crash_header {
	uint8_t magic[16];
	uint64_t file_size;
	uint16_t byte_order_mark;
	uint16_t major;
	uint16_t minor;
	uint8_t word_size;
	uint8_t type;
	uint32_t produced_off, consumed_off;
	uint32_t fills_off, fill_off;
	uint32_t ids_off, id_off;
	uint32_t references_off, reference_off;
	uint32_t data_off;
	uint32_t content_bits_off, packet_bits_off;
	uint8_t widths[8];
	uint32_t fill_stride, id_stride, reference_stride;
	uint64_t buffer_size;
	uint64_t subbuf_size;
	uint64_t slot_count;
	uint32_t mode; /* 0 keeps an ID's low half, which is all that we need of it */
} __attribute__((packed));

_Static_assert(sizeof(struct crash_header) == 124, "lttng-crash's layout 0.0");

static uint64_t offset_of(const struct ring *ring, const void *address)
{
	return (const unsigned char *)address - (const unsigned char *)ring->control;
}

void ring_crash_format(const struct ring *ring)
{
	static const uint8_t magic_cycle[] = {0x17, 0x7b, 0xf1, 0x77, 0xbf};
	struct crash_header header = {
		.file_size = ring->map_size,
		.byte_order_mark = 0x1234,
		.word_size = sizeof(uint64_t),
		.produced_off = offsetof(struct ring_control, crash_produced_pos),
		.consumed_off = offsetof(struct ring_control, consumed_pos),
		.fills_off = offset_of(ring, ring->crash_slots),
		.fill_off = offsetof(struct ring_crash_slot, end_pos),
		.ids_off = offset_of(ring, ring->crash_slots),
		.id_off = offsetof(struct ring_crash_slot, area),
		.references_off = offset_of(ring, ring->areas),
		.reference_off = offsetof(struct ring_area, crash_record_off),
		.data_off = offsetof(struct ring_area, crash_data_off),
		.content_bits_off = offsetof(struct ctf_packet_header, content_bits),
		.packet_bits_off = offsetof(struct ctf_packet_header, packet_bits),
		.widths = {8, 8, 8, 8, 8, 8, 8, 8},
		.fill_stride = sizeof(struct ring_crash_slot),
		.id_stride = sizeof(struct ring_crash_slot),
		.reference_stride = sizeof(struct ring_area),
		.buffer_size = ring->subbuf_size * ring->slot_count,
		.subbuf_size = ring->subbuf_size,
		.slot_count = ring->slot_count,
	};

	for (size_t i = 0; i < sizeof(header.magic); i++)
		header.magic[i] = magic_cycle[i % sizeof(magic_cycle)];
	for (uint64_t idx = 0; idx < RING_LANES * ring->slot_count; idx++) {
		ring->areas[idx].crash_record_off = offset_of(ring, &ring->areas[idx]);
		ring->areas[idx].crash_data_off = offset_of(ring, ring_area_bytes(ring, idx));
	}
	memcpy(ring->control->crash_header, &header, sizeof(header));
}

/* The lap has 32 bits, so it is compared as a serial number. */
static void select_area(struct ring_crash_slot *slot, uint32_t lap, uint64_t area_idx)
{
	uint64_t seen = ring_load(&slot->area);

	if ((int32_t)(lap - (uint32_t)(seen >> 32)) > 0)
		ring_swap(&slot->area, seen, (uint64_t)lap << 32 | area_idx);
}

/* False if the packet has closed, which means that someone else has done this. */
static bool write_header(const struct ring *ring, uint64_t head, struct ring_crash_slot *slot)
{
	uint64_t seq = ring_seq(ring, head);
	uint64_t area_idx = ring_head_area_idx(ring, head);
	struct ctf_packet_header *header = (void *)ring_area_bytes(ring, area_idx);
	struct ctf_packet_header blank = ring_blank_header(ring);
	uint64_t begin_time = ring_load(&ring_descriptor(ring, seq)->begin_time);
	uint64_t lost_total = ring_load(&ring_descriptor(ring, seq - 1)->lost_total);

	if (ring_seq(ring, ring_head(ring)) != seq)
		return false;
	if ((ring->config.flags & RING_OVERWRITE) && seq >= ring->slot_count)
		ring_raise(&ring->control->consumed_pos, (seq + 1 - ring->slot_count)
								 << ring->config.subbuf_shift);
	memcpy(header, &blank, offsetof(struct ctf_packet_header, begin_time));
	if (!(ring->config.flags & RING_SHARED))
		header->cpu_id = blank.cpu_id;
	ring_raise(&header->begin_time, begin_time);
	ring_raise(&header->seq, seq);
	ring_raise(&header->lost_total, lost_total);
	select_area(slot, (seq >> ring->config.slot_shift) + 1, area_idx);
	return true;
}

void ring_crash_publish(struct ring *ring, uint64_t head)
{
	uint64_t seq = ring_seq(ring, head);
	uint64_t produced_pos = (seq + 1) << ring->config.subbuf_shift;
	struct ring_crash_slot *slot = &ring->crash_slots[seq & (ring->slot_count - 1)];

	if (ring_load(&ring->control->crash_produced_pos) < produced_pos &&
	    (!ring_use_lane(ring, ring_lane(head)) || !write_header(ring, head, slot)))
		return;
	ring_raise(&slot->end_pos, head & RING_POS_MASK);
	ring_raise(&ring->control->crash_produced_pos, produced_pos);
}
