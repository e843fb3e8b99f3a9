/* Setting a writer up and tearing it down. */
#include "common/ring/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int ring_writer_create(uint32_t ring_count, bool may_block, struct ring_writer **result)
{
	struct ring_writer *writer;

	if (ring_count == 0 || ring_count > RING_MAX_COUNT)
		return -EINVAL;
	ring_pins_init();
	writer = calloc(1, sizeof(*writer));
	if (!writer)
		return -ENOMEM;
	writer->fast.controls = calloc(ring_count, sizeof(*writer->fast.controls));
	writer->rings = calloc(ring_count, sizeof(*writer->rings));
	if (!writer->fast.controls || !writer->rings) {
		ring_writer_destroy(writer);
		return -ENOMEM;
	}
	writer->fast.ring_count = ring_count;
	writer->may_block = may_block;
	*result = writer;
	return 0;
}

/* The inline path has one set of constants for all rings. */
static bool adopt_geometry(struct ring_writer *writer, const struct ring *ring)
{
	struct ring_fast fast = writer->fast;

	fast.fit_mask = ~(RING_PARITY | RING_POS_MASK) | (ring->subbuf_size - 1);
	fast.fit_limit = ring->subbuf_size - RING_FAST_HEADER_SIZE - RING_FAST_OVERRUN;
	fast.lane_mask = ring->subbuf_size * ring->slot_count - 1;
	fast.data_off = ring->data - (unsigned char *)ring->control;
	if (writer->mapped_count == 0)
		writer->fast = fast;
	return fast.fit_mask == writer->fast.fit_mask && fast.lane_mask == writer->fast.lane_mask;
}

int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd)
{
	struct ring *ring;
	int error;

	if (idx >= writer->fast.ring_count)
		return -EINVAL;
	ring = &writer->rings[idx];
	if (ring->control)
		return -EEXIST;
	error = ring_map(ring, idx, fd);
	if (error)
		return error;
	if (!adopt_geometry(writer, ring)) {
		ring_unmap(ring);
		return -EPROTO;
	}
	writer->fast.controls[idx] = ring->control;
	writer->mapped_count++;
	return 0;
}

bool ring_writer_is_complete(const struct ring_writer *writer)
{
	return writer->mapped_count == writer->fast.ring_count;
}

void ring_writer_set_header(struct ring_writer *writer, enum ring_header header)
{
	writer->header = header;
	writer->compact_id_count = header == RING_HEADER_RECORDER ? CTF_COMPACT_ID_COUNT : 0;
	if (writer->rings[0].control)
		__atomic_store_n(&writer->rings[0].control->declared, 1, __ATOMIC_SEQ_CST);
}

uint64_t ring_writer_clock(const struct ring_writer *writer)
{
	return writer->rings[0].config.clock_fingerprint;
}

void ring_writer_unblock(struct ring_writer *writer, bool unblocked)
{
	__atomic_store_n(&writer->unblocked, unblocked, __ATOMIC_SEQ_CST);
	if (!unblocked || !writer->may_block)
		return;
	for (uint32_t idx = 0; idx < writer->fast.ring_count; idx++) {
		const struct ring *ring = &writer->rings[idx];

		if (ring->control && ring->config.blocking_timeout_us)
			futex_post(&ring->control->room, FUTEX_ACROSS_PROCESSES);
	}
}

void ring_writer_destroy(struct ring_writer *writer)
{
	if (!writer)
		return;
	for (uint32_t idx = 0; idx < writer->fast.ring_count; idx++)
		ring_unmap(&writer->rings[idx]);
	free(writer->fast.controls);
	free(writer->rings);
	free(writer);
}
