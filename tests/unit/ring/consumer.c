/* The consumer's calls, in the orders that lttng-consumerd and lttng-sessiond make them. */
#include "tests/unit/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/trigger/counter.h"
#include "common/ring/writer.h"
#include "liblttng-ust-ctl/abi/handles.h"

#define SUBBUF_SIZE 4096
#define PATIENCE_MS 60000
#define OK(call) assert_int_equal(call, 0)

typedef struct lttng_ust_ctl_consumer_channel_attr channel_attr;

static abi_channel *channel;
static abi_stream *stream;
static struct ring_writer *writer;

static void open_channel(channel_attr attr, int fd)
{
	attr.subbuf_size = SUBBUF_SIZE;
	attr.num_subbuf = 4;
	attr.chan_id = 7;
	channel = lttng_ust_ctl_create_channel(&attr, &fd, 1);
	stream = lttng_ust_ctl_create_stream(channel, 0);
	assert_non_null(stream);
	assert_null(lttng_ust_ctl_create_stream(channel, 1));
	writer = NULL;
	if (attr.type == LTTNG_UST_ABI_CHAN_METADATA)
		return;
	OK(ring_writer_create(1, true, &writer));
	OK(ring_writer_map(writer, 0, stream_of(stream)->ring_fd));
}

static void close_channel(void)
{
	ring_writer_destroy(writer);
	lttng_ust_ctl_destroy_stream(stream);
	lttng_ust_ctl_destroy_channel(channel);
}

/* Three fit in a packet. */
static void write_events(int count)
{
	unsigned char room[RING_HEADROOM + 1200 + RING_TAILROOM] = {0};

	while (count--)
		ring_write(writer, ring_no_rseq(), lttng_ust_clock_source(), 1,
			   room + RING_HEADROOM, 1200, -1);
}

static int poll_one(int fd, int timeout_ms)
{
	struct pollfd entry = {.fd = fd, .events = POLLIN};

	return poll(&entry, 1, timeout_ms) == 1 ? entry.revents : 0;
}

static int poll_stream(int timeout_ms)
{
	return poll_one(lttng_ust_ctl_stream_get_wait_fd(stream), timeout_ms);
}

static uint64_t get(int (*getter)(abi_stream *, uint64_t *))
{
	uint64_t value;

	OK(getter(stream, &value));
	return value;
}

static unsigned long get_long(int (*getter)(abi_stream *, unsigned long *))
{
	unsigned long value;

	OK(getter(stream, &value));
	return value;
}

static const char *held_bytes(void)
{
	uintptr_t base = (uintptr_t)lttng_ust_ctl_get_mmap_base(stream);

	return (const char *)(base + get_long(lttng_ust_ctl_get_mmap_read_offset));
}

TEST(the_getters_agree_with_the_header)
{
	struct ctf_packet_header header;
	struct lttng_ust_ctl_stream_totals totals;
	struct lttng_ust_ctl_packet packet;

	open_channel((channel_attr){.uuid = {9}}, -1);
	write_events(14);
	assert_int_equal(poll_stream(PATIENCE_MS), POLLIN);
	OK(lttng_ust_ctl_flush_buffer(stream, 1));
	for (uint64_t seq = 0; seq < 4; seq++) {
		OK(lttng_ust_ctl_get_next_subbuf(stream));
		OK(lttng_ust_ctl_put_subbuf(stream));
		OK(lttng_ust_ctl_get_next_subbuf(stream));
		memcpy(&header, held_bytes(), CTF_PACKET_HEADER_SIZE);
		assert_int_equal(header.uuid[0], 9);
		assert_int_equal(header.seq, seq);
		assert_int_equal(header.lost_total, seq == 3 ? 2 : 0);
		assert_int_equal(get(lttng_ust_ctl_get_sequence_number), seq);
		assert_int_equal(get(lttng_ust_ctl_get_stream_id), header.stream_id);
		assert_int_equal(get(lttng_ust_ctl_get_instance_id), header.stream_instance_id);
		assert_int_equal(get(lttng_ust_ctl_get_timestamp_begin), header.begin_time);
		assert_int_equal(get(lttng_ust_ctl_get_timestamp_end), header.end_time);
		assert_int_equal(get(lttng_ust_ctl_get_events_discarded), header.lost_total);
		assert_int_equal(get(lttng_ust_ctl_get_content_size), header.content_bits);
		assert_int_equal(get(lttng_ust_ctl_get_packet_size), header.packet_bits);
		assert_int_equal(get_long(lttng_ust_ctl_get_subbuf_size) * 8, header.content_bits);
		assert_int_equal(get_long(lttng_ust_ctl_get_padded_subbuf_size), SUBBUF_SIZE);
		assert_int_equal(header.packet_bits, SUBBUF_SIZE * 8);
		assert_true(get(lttng_ust_ctl_get_current_timestamp) >= header.end_time);
		OK(lttng_ust_ctl_get_packet(stream, &packet));
		assert_int_equal(packet.event_count, 3);
		OK(lttng_ust_ctl_put_next_subbuf(stream));
	}
	assert_int_equal(lttng_ust_ctl_get_next_subbuf(stream), -EAGAIN);
	assert_int_equal(lttng_ust_ctl_get_packet(stream, &packet), -EINVAL);
	OK(lttng_ust_ctl_get_stream_totals(stream, &totals));
	assert_int_equal(totals.recorded, 12);
	assert_int_equal(totals.lost_full, 2);
	close_channel();
}

TEST(a_snapshot_consumes_nothing_and_a_clear_everything)
{
	open_channel((channel_attr){.overwrite = 1}, -1);
	assert_int_equal(lttng_ust_ctl_snapshot(stream), -EAGAIN);
	write_events(29);
	OK(lttng_ust_ctl_flush_buffer(stream, 0));
	for (int round = 0; round < 2; round++) {
		OK(lttng_ust_ctl_snapshot(stream));
		assert_int_equal(get_long(lttng_ust_ctl_snapshot_get_consumed), 6 * SUBBUF_SIZE);
		assert_int_equal(get_long(lttng_ust_ctl_snapshot_get_produced), 10 * SUBBUF_SIZE);
		for (unsigned long pos = 0; pos <= 10 * SUBBUF_SIZE; pos += SUBBUF_SIZE) {
			bool kept = pos >= 6 * SUBBUF_SIZE && pos < 10 * SUBBUF_SIZE;

			assert_int_equal(lttng_ust_ctl_get_subbuf(stream, &pos),
					 kept ? 0 : -EAGAIN);
			assert_int_equal(lttng_ust_ctl_put_subbuf(stream), kept ? 0 : -EINVAL);
		}
	}
	OK(lttng_ust_ctl_clear_buffer(stream));
	OK(lttng_ust_ctl_snapshot_sample_positions(stream));
	assert_int_equal(get_long(lttng_ust_ctl_snapshot_get_consumed), 10 * SUBBUF_SIZE);
	close_channel();
}

TEST(the_timers_flush_and_wake)
{
	open_channel((channel_attr){.switch_timer_interval = 1000}, -1);
	write_events(1);
	assert_int_equal(poll_stream(PATIENCE_MS), POLLIN);
	close_channel();
	open_channel((channel_attr){.read_timer_interval = 1000}, -1);
	write_events(4);
	assert_int_equal(poll_stream(PATIENCE_MS), POLLIN);
	assert_int_equal(stream_of(stream)->reader.ring.control->bell, 0);
	close_channel();
}

TEST(closing_the_write_ends_hangs_up)
{
	open_channel((channel_attr){0}, -1);
	assert_int_equal(poll_stream(0), 0);
	for (int round = 0; round < 2; round++) {
		OK(lttng_ust_ctl_channel_close_wakeup_fd(channel));
		OK(lttng_ust_ctl_stream_close_wakeup_fd(stream));
	}
	OK(lttng_ust_ctl_flush_buffer(stream, 0));
	assert_int_equal(poll_stream(0), POLLHUP);
	assert_int_equal(poll_one(lttng_ust_ctl_channel_get_wait_fd(channel), 0), POLLHUP);
	close_channel();
}

TEST(a_writer_does_not_wait_for_a_destroyed_channel)
{
	open_channel((channel_attr){.blocking_timeout = -1}, -1);
	lttng_ust_ctl_destroy_channel(channel);
	write_events(13);
	assert_int_equal(ring_lost_total(&writer->rings[0]), 1);
	ring_writer_destroy(writer);
}

TEST(metadata_comes_in_whole_packets)
{
	static char text[2 * SUBBUF_SIZE] = "trace {";

	open_channel((channel_attr){.type = LTTNG_UST_ABI_CHAN_METADATA}, -1);
	assert_int_equal(lttng_ust_ctl_write_one_packet_to_channel(channel, text, sizeof(text)),
			 SUBBUF_SIZE - 37);
	OK(lttng_ust_ctl_write_metadata_to_channel(channel, text, sizeof(text)));
	OK(lttng_ust_ctl_flush_buffer(stream, 1));
	for (unsigned long left = 4; left > 0; left--) {
		OK(lttng_ust_ctl_get_next_subbuf(stream));
		assert_int_equal(*(const uint32_t *)held_bytes(), 0x75d11d57);
		assert_memory_equal(held_bytes() + 35, left > 2 ? "\1\10trace" : "\1\10\0\0\0\0\0",
				    7);
		OK(lttng_ust_ctl_snapshot_sample_positions(stream));
		assert_int_equal(get_long(lttng_ust_ctl_snapshot_get_produced) -
					 get_long(lttng_ust_ctl_snapshot_get_consumed),
				 left * SUBBUF_SIZE);
		OK(lttng_ust_ctl_put_next_subbuf(stream));
	}
	assert_int_equal(lttng_ust_ctl_get_next_subbuf(stream), -EAGAIN);
	close_channel();
}

static void on_sigbus(int signal, siginfo_t *info, void *context)
{
	(void)signal, (void)context;
	lttng_ust_ctl_sigbus_handle(info->si_addr);
	abort();
}

TEST(a_truncated_file_leaves_an_empty_ring)
{
	struct sigaction action = {.sa_sigaction = on_sigbus, .sa_flags = SA_SIGINFO};
	char path[] = P_tmpdir "/ring-XXXXXX";
	int fd = mkstemp(path);

	OK(sigaction(SIGBUS, &action, NULL));
	open_channel((channel_attr){.switch_timer_interval = 1000}, fd);
	OK(unlink(path));
	write_events(4);
	OK(lttng_ust_ctl_get_next_subbuf(stream));
	OK(ftruncate(fd, 0));
	assert_int_equal(*(const uint32_t *)held_bytes(), 0xc1fc1fc1);
	OK(lttng_ust_ctl_put_next_subbuf(stream));
	OK(lttng_ust_ctl_flush_buffer(stream, 0));
	OK(lttng_ust_ctl_snapshot_sample_positions(stream));
	OK(lttng_ust_ctl_get_next_subbuf(stream));
	OK(lttng_ust_ctl_put_next_subbuf(stream));
	close_channel();
	OK(close(fd));
}

TEST(impossible_channels_are_refused)
{
	static const channel_attr attrs[] = {
		{.subbuf_size = 2048, .num_subbuf = 2},
		{.subbuf_size = 5000, .num_subbuf = 2},
		{.subbuf_size = 4096, .num_subbuf = 0},
		{.subbuf_size = 4096, .num_subbuf = 1, .overwrite = 1},
		{.subbuf_size = 4096, .num_subbuf = 1 << 21},
		{.subbuf_size = UINT64_C(1) << 33, .num_subbuf = 2},
	};

	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++)
		assert_int_equal(lttng_ust_ctl_create_memory_channel(&attrs[i], 0, &channel),
				 -EINVAL);
}

TEST(a_counter_sums_its_parts)
{
	const struct lttng_ust_ctl_counter_dimension dimension = {.size = 10};
	const int fds[] = {dup(STDERR_FILENO), dup(STDERR_FILENO)};
	struct lttng_ust_ctl_daemon_counter *counter = lttng_ust_ctl_create_counter(
		1, &dimension, 0, -1, 2, fds, LTTNG_UST_CTL_COUNTER_BITNESS_32,
		LTTNG_UST_CTL_COUNTER_ARITHMETIC_MODULAR, LTTNG_UST_CTL_COUNTER_ALLOC_PER_CPU,
		false);
	const size_t idx = 9, beyond = 10;
	bool over, under;
	int64_t value;

	assert_int_equal(fcntl(fds[1], F_GETFD), -1);
	for (int cpu = 0; cpu < 2; cpu++) {
		struct counter_part part;

		OK(counter_map(&part, daemon_counter_fd(counter_of(counter), cpu)));
		counter_increment(&part, idx);
		counter_increment(&part, UINT64_MAX);
		counter_unmap(&part);
	}
	OK(lttng_ust_ctl_counter_read(counter, &idx, 1, &value, &over, &under));
	assert_int_equal(value, 1);
	OK(lttng_ust_ctl_counter_aggregate(counter, &idx, &value, &over, &under));
	assert_int_equal(value, 2);
	OK(lttng_ust_ctl_counter_clear(counter, &idx));
	OK(lttng_ust_ctl_counter_aggregate(counter, &idx, &value, &over, &under));
	assert_int_equal(value, 0);
	assert_int_equal(lttng_ust_ctl_counter_clear(counter, &beyond), -EOVERFLOW);
	lttng_ust_ctl_destroy_counter(counter);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_getters_agree_with_the_header),
		cmocka_unit_test(a_snapshot_consumes_nothing_and_a_clear_everything),
		cmocka_unit_test(the_timers_flush_and_wake),
		cmocka_unit_test(closing_the_write_ends_hangs_up),
		cmocka_unit_test(a_writer_does_not_wait_for_a_destroyed_channel),
		cmocka_unit_test(metadata_comes_in_whole_packets),
		cmocka_unit_test(a_truncated_file_leaves_an_empty_ring),
		cmocka_unit_test(impossible_channels_are_refused),
		cmocka_unit_test(a_counter_sums_its_parts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
