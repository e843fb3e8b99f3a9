/*
 * A program that writes over a ring while a writer and the reader use it. Neither may crash, hang
 * or leave the mapping, and every packet must have a sane header.
 *
 * Sources: liblttng-ust-common/sandbox.c
 */
#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "common/ring/reader.h"
#include "common/ring/writer.h"

#define LARGEST_BODY (255 * 17)

struct input {
	const uint8_t *next;
	size_t left;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t fake_time;

static uint64_t read_time(void)
{
	return ++fake_time;
}

static const struct clock_source fake_clock = {.kind = CLOCK_KIND_PLUGIN, .read = read_time};

static uint64_t take(struct input *input, size_t size)
{
	uint64_t value = 0;

	size = size < input->left ? size : input->left;
	memcpy(&value, input->next, size);
	input->next += size;
	input->left -= size;
	return value;
}

/* Word 0 is the head. */
static uint64_t *pick_word(const struct ring *ring, struct input *input)
{
	uint64_t *first = &ring->control->head;

	return first + take(input, 1) % ((uint64_t *)ring->lanes[0] - first);
}

static void write_event(const struct ring_writer *writer, struct rseq *rseq, size_t size)
{
	static unsigned char room[RING_HEADROOM + LARGEST_BODY + RING_TAILROOM];
	struct ring_fast fast;

	if (!ring_fast_init(&fast, writer, 8, (struct ring_shape){0}) ||
	    !ring_try_write(&fast, rseq, read_time(), room, room + RING_HEADROOM, size))
		ring_write(writer, rseq, &fake_clock, 8, room + RING_HEADROOM, size, -1);
}

static void read_packet(struct ring_reader *reader, struct ctf_packet_header *last)
{
	const struct ring *ring = &reader->ring;
	const struct ring_packet *packet = &reader->packet;
	struct ctf_packet_header header;

	if (ring_reader_get_next(reader))
		return;
	assert(packet->size >= CTF_PACKET_HEADER_SIZE && packet->size <= ring->subbuf_size);
	assert(packet->bytes == reader->copy || packet->bytes == (const void *)&packet->header ||
	       (packet->bytes >= ring->lanes[0] &&
		packet->bytes + packet->size + packet->padding_size <=
			(unsigned char *)ring->control + ring->map_size));
	memcpy(&header, packet->bytes, CTF_PACKET_HEADER_SIZE);
	assert(header.content_bits == packet->size * 8);
	assert(!last->magic || header.seq > last->seq);
	assert(header.begin_time >= last->end_time && header.end_time >= header.begin_time);
	assert(header.lost_total >= last->lost_total);
	*last = header;
	ring_reader_consume(reader, &fake_clock);
}

static void play(struct input *input, struct ring_reader *reader, const struct ring_writer *writer)
{
	/* It always says CPU 0. With one thread, no sequence needs restarting. */
	static struct rseq cpu_zero;
	struct ctf_packet_header last = {0};

	while (input->left) {
		uint64_t *word;

		switch (take(input, 1) % 8) {
		case 0:
			word = pick_word(&reader->ring, input);
			*word = take(input, 8);
			break;
		case 1:
			word = pick_word(&reader->ring, input);
			*word ^= UINT64_C(1) << take(input, 1) % 64;
			break;
		case 2:
			write_event(writer, PROCESSOR_HAS_RSEQ ? &cpu_zero : ring_no_rseq(),
				    take(input, 1) * 17);
			break;
		case 3:
			write_event(writer, ring_no_rseq(), take(input, 1) * 17);
			break;
		case 4:
			ring_reader_flush(reader, &fake_clock, take(input, 1) & 1);
			break;
		case 5:
			ring_reader_clear(reader);
			break;
		default:
			read_packet(reader, &last);
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = {data, size};
	unsigned int mode = take(&input, 1);
	struct ring_config config = {.flags = mode & (RING_OVERWRITE | RING_RESERVE | RING_CRASH),
				     .subbuf_shift = RING_MIN_SUBBUF_SHIFT,
				     .slot_shift = mode >> 4 & 1};
	int fd = sealed_file_create("fuzz");
	struct ring_writer *writer = NULL;
	struct ring_reader reader;

	fake_time = 0;
	if (!ring_reader_init(&reader, &config, 0, fd, &fake_clock) &&
	    !ring_writer_create(1, false, &writer) && !ring_writer_map(writer, 0, fd)) {
		ring_writer_set_header(writer, mode >> 5 & 1);
		reader.pads = mode >> 6 & 1;
		play(&input, &reader, writer);
	}
	ring_writer_destroy(writer);
	ring_reader_fini(&reader);
	close(fd);
	return 0;
}
