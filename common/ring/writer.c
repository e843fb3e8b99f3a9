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
	writer->controls = calloc(ring_count, sizeof(*writer->controls));
	writer->rings = calloc(ring_count, sizeof(*writer->rings));
	if (!writer->controls || !writer->rings) {
		ring_writer_destroy(writer);
		return -ENOMEM;
	}
	writer->ring_count = ring_count;
	writer->may_block = may_block;
	*result = writer;
	return 0;
}

/* The inline path has one set of constants for all rings. */
static bool is_like_the_others(const struct ring_writer *writer, const struct ring *ring)
{
	const struct ring_config *config = &ring->config, *first;

	if (!writer->first_mapped)
		return true;
	first = &writer->first_mapped->config;
	return config->subbuf_shift == first->subbuf_shift &&
	       config->slot_shift == first->slot_shift && config->gap_shift == first->gap_shift &&
	       !((config->flags ^ first->flags) & RING_UNLOCKED);
}

int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd)
{
	struct ring *ring;
	int error;

	if (idx >= writer->ring_count)
		return -EINVAL;
	ring = &writer->rings[idx];
	if (ring->control)
		return -EEXIST;
	error = ring_map(ring, idx, fd);
	if (error)
		return error;
	if (!is_like_the_others(writer, ring)) {
		ring_unmap(ring);
		return -EPROTO;
	}
	/* Now, before a sandbox can forbid it. After a failure, events try again. */
	if (!ring_expects_rseq() || (ring->config.flags & RING_SHARED))
		(void)!ring_use_lane(ring, RING_FAST_LANE + 1);
	writer->controls[idx] = ring->control;
	writer->first_mapped = writer->first_mapped ? writer->first_mapped : ring;
	writer->mapped_count++;
	return 0;
}

void ring_writer_populate(struct ring_writer *writer, uint32_t idx)
{
	struct ring *ring = &writer->rings[idx];
	const unsigned int lane = ring_usual_lane(ring, ring_expects_rseq());

	if (ring_use_lane(ring, lane))
		ring_populate(ring_lane_bytes(ring, lane), ring->slot_count * ring->subbuf_size);
}

bool ring_writer_is_complete(const struct ring_writer *writer)
{
	return writer->mapped_count == writer->ring_count;
}

void ring_writer_set_header(struct ring_writer *writer, enum ring_header header)
{
	writer->header = header;
	if (writer->rings[0].control)
		__atomic_store_n(&writer->rings[0].control->declared, 1, __ATOMIC_SEQ_CST);
}

/* The short header that an ID takes. */
enum ring_form {
	RING_FORM_COMPACT,
	RING_FORM_LARGE,
	RING_FORM_HEARTBEAT,
	RING_FORM_COUNT,
};

static enum ring_manner manner_of(const struct ring *ring, enum ring_form form,
				  struct ring_shape shape)
{
	if (PROCESSOR_HAS_UNLOCKED_COMMIT && !(ring->config.flags & RING_UNLOCKED))
		return RING_MANNER_LOCKED;
	if (shape.prefix_off || shape.prefix_size != sizeof(uint64_t) ||
	    form == RING_FORM_HEARTBEAT)
		return RING_MANNER_UNLOCKED;
	return form == RING_FORM_COMPACT ? RING_MANNER_USUAL_COMPACT : RING_MANNER_USUAL_LARGE;
}

static enum ring_form form_of(const struct ring_writer *writer, uint32_t id)
{
	if (writer->header == RING_HEADER_LARGE)
		return RING_FORM_LARGE;
	return id - CTF_COMPACT_FIRST_ID < CTF_COMPACT_ID_COUNT ? RING_FORM_COMPACT
								: RING_FORM_HEARTBEAT;
}

bool ring_fast_init(struct ring_fast *fast, const struct ring_writer *writer, uint32_t id,
		    struct ring_shape shape)
{
	static const unsigned char sizes[RING_FORM_COUNT] = {CTF_COMPACT_SIZE, CTF_LARGE_SIZE,
							     CTF_HEARTBEAT_SIZE};
	const struct ring *ring = &writer->rings[0];
	const enum ring_form form = form_of(writer, id);
	const unsigned int time_bits = form == RING_FORM_COMPACT ? CTF_COMPACT_TIME_BITS : 32;

	*fast = (struct ring_fast){
		.controls = writer->controls,
		.ring_count = writer->ring_count,
		.packet_mask = ~RING_PARITY & -ring->subbuf_size,
		.lane_mask = ring->subbuf_size * ring->slot_count - 1,
		.data_off = ring->lanes[RING_FAST_LANE] - (unsigned char *)ring->control,
		.gap_limit = UINT64_C(1) << (time_bits - ring->config.gap_shift),
		.id_bits = form == RING_FORM_HEARTBEAT ? id << 8 | CTF_HEARTBEAT_32 : id,
		.prefix_size = shape.prefix_size,
		.word_step = RING_PARITY + sizes[form] + shape.prefix_size + shape.word_size,
		.step = RING_PARITY + sizes[form] + shape.prefix_size,
		.last_word_off = ring_max(shape.word_size, sizeof(uint64_t)) - sizeof(uint64_t),
		.time_scale = UINT64_C(1) << (8 * sizes[form] - time_bits),
		.header_size = sizes[form],
		.prefix_off = shape.prefix_off,
		.rings = writer->rings,
		.manner = manner_of(ring, form, shape),
	};
	return id < CTF_LARGE_ESCAPE;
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
	for (uint32_t idx = 0; idx < writer->ring_count; idx++) {
		const struct ring *ring = &writer->rings[idx];

		if (ring->control && ring->config.blocking_timeout_us)
			futex_post(&ring->control->room, FUTEX_ACROSS_PROCESSES);
	}
}

void ring_writer_destroy(struct ring_writer *writer)
{
	if (!writer)
		return;
	for (uint32_t idx = 0; idx < writer->ring_count; idx++)
		ring_unmap(&writer->rings[idx]);
	free(writer->controls);
	free(writer->rings);
	free(writer);
}
