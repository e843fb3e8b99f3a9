#include "tests/unit/ring/rig.h"

#include <endian.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LARGEST_BODY 8192

struct body {
	uint32_t size;
	uint16_t author;
	uint16_t id;
	uint64_t number;
	uint64_t earliest_time;
};

_Static_assert(sizeof(struct body) == RIG_SMALL, "a body has no padding");

struct rig rig;
void (*rig_hook)(enum ring_hook point);
static cpu_set_t allowed_cpus;

void ring_hook(enum ring_hook point)
{
	if (rig_hook)
		rig_hook(point);
}

static uint64_t read_fake_clock(void)
{
	return __atomic_add_fetch(&rig.shared->time, rig.shared->tick, __ATOMIC_RELAXED);
}

static uint64_t read_real_clock(void)
{
	return (uint64_t)monotonic_ns();
}

static const struct clock_source fake_clock = {.kind = CLOCK_KIND_PLUGIN, .read = read_fake_clock};
static const struct clock_source real_clock = {
	.kind = CLOCK_KIND_MONOTONIC, .gettime = clock_gettime, .read = read_real_clock};

static void move_to(int cpu)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	assert_int_equal(sched_setaffinity(0, sizeof(one), &one), 0);
}

bool rig_leave_cpu(void)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &allowed_cpus) && cpu != (int)rig.stream_count - 1) {
			move_to(cpu);
			return true;
		}
	}
	return false;
}

void rig_roam(void)
{
	assert_int_equal(sched_setaffinity(0, sizeof(allowed_cpus), &allowed_cpus), 0);
}

void rig_return_to_cpu(void)
{
	move_to((int)rig.stream_count - 1);
}

static void choose_cpus(void)
{
	assert_int_equal(sched_getaffinity(0, sizeof(allowed_cpus), &allowed_cpus), 0);
	rig.stream_count =
		rig.options.all_cpus ? sysconf(_SC_NPROCESSORS_CONF) : sched_getcpu() + 1;
	if (!rig.options.all_cpus)
		rig_return_to_cpu();
}

void rig_start(struct rig_options options)
{
	struct ring_config config = {
		.flags = options.flags,
		.subbuf_shift = options.subbuf_shift ? options.subbuf_shift : RING_MIN_SUBBUF_SHIFT,
		.slot_shift = options.slot_shift,
		.gap_shift = options.gap_shift,
		.blocking_timeout_us = options.blocking_timeout_us,
	};

	rig = (struct rig){.options = options, .id = CTF_COMPACT_FIRST_ID};
	rig_hook = NULL;
	if (!options.keeps_lock && ring_can_fence())
		config.flags |= RING_UNLOCKED;
	rig.clock = options.real_clock ? &real_clock : &fake_clock;
	rig.shared = mmap(NULL, sizeof(*rig.shared), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	*rig.shared = (struct rig_shared){.time = UINT64_C(1) << 40, .tick = 1};
	choose_cpus();
	rig.streams = calloc(rig.stream_count, sizeof(*rig.streams));
	rig.own = &rig.streams[rig.stream_count - 1];
	assert_int_equal(ring_writer_create(rig.stream_count, true, &rig.writer), 0);
	for (uint32_t idx = 0; idx < rig.stream_count; idx++) {
		struct rig_stream *stream = &rig.streams[idx];

		stream->fd = sealed_file_create("test");
		assert_int_equal(
			ring_reader_init(&stream->reader, &config, idx, stream->fd, rig.clock), 0);
		assert_int_equal(ring_writer_map(rig.writer, idx, stream->fd), 0);
	}
	assert_true(ring_writer_is_complete(rig.writer));
	ring_writer_set_header(rig.writer, options.header);
}

void rig_stop(void)
{
	ring_writer_destroy(rig.writer);
	for (uint32_t idx = 0; idx < rig.stream_count; idx++) {
		ring_reader_fini(&rig.streams[idx].reader);
		close(rig.streams[idx].fd);
	}
	free(rig.streams);
	munmap(rig.shared, sizeof(*rig.shared));
	sched_setaffinity(0, sizeof(allowed_cpus), &allowed_cpus);
}

struct rseq *rig_rseq(void)
{
	static __thread struct ring_rseq_area own;

	return ring_thread_rseq(&own);
}

bool rig_has_rseq(void)
{
	return (int)rig_rseq()->cpu_id >= 0;
}

static unsigned char filler(const struct body *body, size_t off)
{
	return body->number * 31 + body->author + off;
}

bool rig_try_write(struct rseq *rseq, const unsigned char *body, size_t size)
{
	/* Any part of the body may go as the prefix. */
	const size_t prefix_size = size / 2 % (RING_MAX_PREFIX_SIZE + 1);
	unsigned char base[1 + RING_PREFIX_ROOM] = {0};
	struct ring_fast fast;

	memcpy(base + 1, body, prefix_size);
	return ring_fast_init(&fast, rig.writer, rig.id, (struct ring_shape){1, prefix_size, 0}) &&
	       ring_try_write(&fast, rseq, clock_now(rig.clock), base, body + prefix_size,
			      size - prefix_size);
}

/* One case for each manner, since a sequence needs it as a constant. */
#define IN_MANNER(name) \
	case RING_MANNER_##name: \
		return is_word ? ring_sequence_word(RING_MANNER_##name, &fast, rseq, time, body, \
						    word) \
			       : ring_sequence_bytes(RING_MANNER_##name, &fast, rseq, time, body, \
						     body + prefix_size, size - prefix_size)

/* The least body is a prefix and a word. Others of an even size take the usual prefix. */
static bool try_sequence(struct rseq *rseq, const unsigned char *body, size_t size)
{
	const bool is_word = size == RIG_SMALL;
	const size_t prefix_size = is_word ? size - sizeof(uint64_t) : sizeof(uint64_t);
	const uint64_t time = clock_now(rig.clock);
	struct ring_fast fast;
	uint64_t word;

	memcpy(&word, body + prefix_size, sizeof(word));
	if (size % 2 || size > RING_FAST_MAX_SIZE ||
	    !ring_fast_init(&fast, rig.writer, rig.id,
			    (struct ring_shape){0, prefix_size, sizeof(word)}))
		return false;
	switch (fast.manner) {
		IN_MANNER(UNLOCKED);
		IN_MANNER(USUAL_COMPACT);
		IN_MANNER(USUAL_LARGE);
	default:
		IN_MANNER(LOCKED);
	}
}

void rig_write(enum path path, unsigned int author, size_t size)
{
	unsigned char room[RING_HEADROOM + LARGEST_BODY + RING_TAILROOM];
	unsigned char *bytes = room + RING_HEADROOM;
	struct rseq *rseq = path == PATH_RSEQ ? rig_rseq() : ring_no_rseq();
	struct body body = {size, author, rig.id, rig.shared->attempted[author],
			    clock_now(rig.clock)};

	memcpy(bytes, &body, sizeof(body));
	for (size_t off = sizeof(body); off < size; off++)
		bytes[off] = filler(&body, off);
	if (!try_sequence(rseq, bytes, size) && !rig_try_write(rseq, bytes, size))
		ring_write(rig.writer, rseq, rig.clock, rig.id, bytes, size, -1);
	rig.shared->attempted[author]++;
}

void rig_write_many(enum path path, unsigned int author, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		rig_write(path, author, RIG_SMALL + i * 7 % 90);
}

void rig_flush(bool final)
{
	for (uint32_t idx = 0; idx < rig.stream_count; idx++) {
		if (rig.options.all_cpus || &rig.streams[idx] == rig.own)
			ring_reader_flush(&rig.streams[idx].reader, rig.clock, final);
	}
}

static uint64_t take(const unsigned char **cursor, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, *cursor, size);
	*cursor += size;
	return le64toh(value);
}

/* As a CTF reader does, allowing one wrap. */
static uint64_t widen(uint64_t previous, uint64_t low, unsigned int bits)
{
	return previous + ((low - previous) & ((UINT64_C(1) << bits) - 1));
}

static uint32_t decode_header(const unsigned char **cursor, uint64_t *time)
{
	uint32_t first = **cursor & 0x7f;
	uint32_t id;

	if (rig.options.header == RING_HEADER_LARGE) {
		first = take(cursor, 2);
		id = first == 0xffff ? take(cursor, 4) : first;
		*time = first == 0xffff ? take(cursor, 8) : widen(*time, take(cursor, 4), 32);
		return id;
	}
	if (first >= 8) {
		*time = widen(*time, take(cursor, 4) >> 7, 25);
		return first;
	}
	assert_in_range(take(cursor, 1), 2, 3);
	id = take(cursor, 2);
	*time = first == 3 ? take(cursor, 8) : widen(*time, take(cursor, 4), 32);
	return id;
}

static void check_event(struct rig_stream *stream, const unsigned char **cursor)
{
	uint64_t previous_time = stream->time;
	uint32_t id = decode_header(cursor, &stream->time);
	struct body body;

	memcpy(&body, *cursor, sizeof(body));
	assert_int_equal((uint16_t)id, body.id);
	assert_in_range(body.size, sizeof(body), LARGEST_BODY);
	assert_in_range(body.author, 0, RIG_MAX_AUTHORS - 1);
	assert_true(stream->time >= previous_time);
	assert_true(stream->time >= body.earliest_time || (int64_t)rig.shared->tick < 0);
	assert_true(body.number >= stream->next_number[body.author]);
	for (size_t off = sizeof(body); off < body.size; off++) {
		if ((*cursor)[off] != filler(&body, off))
			fail_msg("byte %zu of an event is wrong", off);
	}
	stream->next_number[body.author] = body.number + 1;
	rig.read[body.author]++;
	*cursor += body.size;
}

static void check_packet(struct rig_stream *stream, const struct ring_packet *packet)
{
	const size_t header_size = stream->reader.ring.header_size;
	const unsigned char *cursor = packet->bytes + header_size;
	struct ctf_packet_header header = {0};
	uint64_t event_count = 0;

	memcpy(&header, packet->bytes, header_size);
	assert_int_equal(header.magic, 0xc1fc1fc1);
	assert_int_equal(header.content_bits, packet->size * 8);
	assert_true(header.seq >= stream->next_seq);
	assert_true(header.begin_time >= stream->time);
	assert_true(header.seq ? header.lost_total >= stream->lost : header.lost_total == 0);
	stream->time = header.begin_time;
	for (; cursor < packet->bytes + packet->size; event_count++)
		check_event(stream, &cursor);
	assert_ptr_equal(cursor, packet->bytes + packet->size);
	assert_int_equal(event_count, packet->event_count);
	assert_true(header.end_time >= stream->time);
	rig.skipped_packets += header.seq - stream->next_seq;
	rig.event_bytes += packet->size - header_size;
	rig.packet_count++;
	stream->time = header.end_time;
	stream->next_seq = header.seq + 1;
	stream->lost = header.lost_total;
}

void rig_drain(void)
{
	for (uint32_t idx = 0; idx < rig.stream_count; idx++) {
		struct rig_stream *stream = &rig.streams[idx];

		/* The bound is for writers that keep up with us. */
		for (int i = 0; i < 256 && !ring_reader_get_next(&stream->reader); i++) {
			check_packet(stream, &stream->reader.packet);
			ring_reader_consume(&stream->reader, rig.clock);
		}
	}
}

uint64_t rig_settle(void)
{
	uint64_t attempted = 0, read = 0, lost = 0, recorded = 0;

	rig_flush(false);
	rig_drain();
	for (unsigned int author = 0; author < RIG_MAX_AUTHORS; author++) {
		attempted += rig.shared->attempted[author];
		read += rig.read[author];
	}
	for (uint32_t idx = 0; idx < rig.stream_count; idx++) {
		lost += rig.streams[idx].lost;
		recorded += rig.streams[idx].reader.event_total;
		assert_int_equal(rig.streams[idx].reader.damaged_count, 0);
	}
	assert_int_equal(recorded + lost, attempted);
	if (!(rig.options.flags & RING_OVERWRITE)) {
		assert_int_equal(read, recorded);
		assert_int_equal(rig.skipped_packets, 0);
	}
	return lost;
}

uint64_t rig_lost(enum ring_loss reason)
{
	uint64_t lost = 0;

	for (uint32_t idx = 0; idx < rig.stream_count; idx++)
		lost += rig.streams[idx].reader.ring.control->lost[reason];
	return lost;
}
