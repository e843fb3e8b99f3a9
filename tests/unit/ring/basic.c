/* One thread, one ring: what each path does on its own. */
#include "tests/unit/ring/rig.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(events_of_every_size_survive_many_laps)
{
	for (int variant = 0; variant < 8; variant++) {
		rig_start((struct rig_options){.slot_shift = 1,
					       .header = variant & 1,
					       .flags = variant & 2 ? RING_CRASH : 0});
		for (size_t size = RIG_SMALL; size < 3998; size += 1 + size / 64) {
			rig_write(variant / 4, 0, size);
			rig_drain();
		}
		assert_int_equal(rig_settle(), 0);
		assert_true(rig.packet_count > 50);
		rig_stop();
	}
}

TEST(the_inline_path_takes_all_but_a_packets_first_and_last_events)
{
	unsigned char room[RING_HEADROOM + 4 + RING_TAILROOM] = {0};
	unsigned char *body = room + RING_HEADROOM;
	unsigned int count = 0;

	if (!rig_has_rseq())
		skip();
	rig_start((struct rig_options){.header = RING_HEADER_RECORDER});
	assert_false(rig_try_write(rig_rseq(), body, 4));
	ring_write(rig.writer, rig_rseq(), rig.clock, 8, body, 4, -1);
	assert_false(rig_try_write(ring_no_rseq(), body, 4));
	for (int i = 0; i < 1000; i++)
		count += rig_try_write(rig_rseq(), body, 4);
	assert_in_range(count, 485, (RIG_SUBBUF_SIZE - CTF_PACKET_HEADER_SIZE) / 8);
	rig_stop();
}

TEST(headers_are_as_short_as_the_id_and_the_gap_allow)
{
	static const struct {
		enum ring_header header;
		uint32_t id;
		uint64_t gap;
		uint64_t size;
		uint8_t gap_shift;
	} cases[] = {
		{RING_HEADER_RECORDER, 8, 0, 4, 0},
		{RING_HEADER_RECORDER, 127, (1 << 25) - 1, 4, 0},
		{RING_HEADER_RECORDER, 127, 1 << 25, 7, 0},
		{RING_HEADER_RECORDER, 7, 1, 7, 0},
		{RING_HEADER_RECORDER, 128, UINT32_MAX, 7, 0},
		{RING_HEADER_RECORDER, 65535, 1, 7, 0},
		{RING_HEADER_RECORDER, 8, UINT64_C(1) << 32, 11, 0},
		{RING_HEADER_RECORDER, 8, (1 << 19) - 1, 4, 6},
		{RING_HEADER_RECORDER, 8, 1 << 19, 7, 6},
		{RING_HEADER_RECORDER, 128, (1 << 26) - 1, 7, 6},
		{RING_HEADER_RECORDER, 128, 1 << 26, 11, 6},
		{RING_HEADER_LARGE, 0, UINT32_MAX, 6, 0},
		{RING_HEADER_LARGE, 65534, 1, 6, 0},
		{RING_HEADER_LARGE, 65535, 1, 14, 0},
		{RING_HEADER_LARGE, 70000, 1, 14, 0},
		{RING_HEADER_LARGE, 8, UINT64_C(1) << 32, 14, 0},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases) * PATH_COUNT; i++) {
		const struct ring *ring;
		uint64_t before;

		rig_start((struct rig_options){.header = cases[i / 2].header,
					       .gap_shift = cases[i / 2].gap_shift});
		ring = &rig.own->reader.ring;
		rig.shared->tick = 0;
		rig.id = cases[i / 2].id;
		rig_write(i % 2, 0, RIG_SMALL);
		before = ring_fill(ring, ring_last_commit(ring, ring_head(ring)));
		rig.shared->time += cases[i / 2].gap;
		rig_write(i % 2, 0, RIG_SMALL);
		assert_int_equal(ring_fill(ring, ring_last_commit(ring, ring_head(ring))) - before,
				 cases[i / 2].size + RIG_SMALL);
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
}

TEST(a_full_ring_drops_and_counts)
{
	for (int variant = 0; variant < 6; variant++) {
		rig_start((struct rig_options){.slot_shift = variant / 2});
		rig_write_many(variant % 2, 0, 1000);
		assert_true(rig_lost(RING_LOSS_FULL) > 0);
		assert_int_equal(rig_settle(), rig_lost(RING_LOSS_FULL));
		rig_stop();
	}
}

TEST(a_final_flush_after_drops_adds_no_empty_packet)
{
	rig_start((struct rig_options){.slot_shift = 1});
	rig_write_many(PATH_RSEQ, 0, 1000);
	rig_drain();
	rig_flush(true);
	rig_drain();
	assert_int_equal(rig.packet_count, 2);
	assert_true(rig_settle() > 0);
	rig_stop();
}

TEST(a_loss_while_the_last_packet_is_held_is_still_reported)
{
	struct ring_reader *reader;

	rig_start((struct rig_options){0});
	reader = &rig.own->reader;
	rig_flush(true);
	rig_drain();
	rig_flush(true);
	assert_int_equal(ring_reader_get_next(reader), 0);
	rig_write_many(PATH_RSEQ, 0, 3);
	rig_flush(true);
	ring_reader_consume(reader, rig.clock);
	assert_int_equal(ring_reader_get_next(reader), 0);
	assert_int_equal(reader->packet.header.lost_total, 3);
	rig_stop();
}

TEST(a_loss_is_not_reported_by_a_packet_that_ended_before_it)
{
	struct ring_reader *reader;

	rig_start((struct rig_options){.slot_shift = 2});
	reader = &rig.own->reader;
	rig_write_many(PATH_RSEQ, 0, 2000);
	assert_true(ring_lost_total(&reader->ring) > 0);
	for (int closed = 0; closed < 3; closed++) {
		assert_int_equal(ring_reader_get_next(reader), 0);
		assert_int_equal(reader->packet.header.lost_total, 0);
		ring_reader_consume(reader, rig.clock);
	}
	rig_flush(true);
	assert_int_equal(ring_reader_get_next(reader), 0);
	assert_int_equal(reader->packet.header.lost_total, ring_lost_total(&reader->ring));
	rig_stop();
}

TEST(losses_are_counted_by_reason)
{
	rig_start((struct rig_options){.slot_shift = 1});
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	rig_write(PATH_RSEQ, 0, RIG_SUBBUF_SIZE);
	rig_write(PATH_PORTABLE, 0, 2 * RIG_SUBBUF_SIZE);
	ring_count_lost(rig.writer, RING_LOSS_CLOCK);
	rig.shared->attempted[1]++;
	assert_int_equal(rig_lost(RING_LOSS_TOO_BIG), 2);
	assert_int_equal(rig_lost(RING_LOSS_CLOCK), 1);
	assert_int_equal(rig_settle(), 3);
	rig_stop();
}

TEST(overwriting_keeps_the_newest_and_counts_packets)
{
	for (enum path path = 0; path < PATH_COUNT; path++) {
		rig_start((struct rig_options){.flags = RING_OVERWRITE, .slot_shift = 2});
		rig_write_many(path, 0, 1000);
		assert_int_equal(rig_settle(), 0);
		assert_int_equal(rig.packet_count, 4);
		assert_int_equal(rig.skipped_packets + 4, rig.own->reader.produced_seq);
		assert_int_equal(rig.own->next_number[0], 1000);
		rig_stop();
	}
}

TEST(only_the_first_and_final_flushes_make_empty_packets)
{
	rig_start((struct rig_options){.slot_shift = 1});
	rig_flush(false);
	rig_flush(false);
	assert_int_equal(rig.own->reader.produced_seq, 1);
	rig_flush(true);
	rig_flush(true);
	assert_int_equal(rig.own->reader.produced_seq, 2);
	rig_drain();
	assert_int_equal(rig.event_bytes, 0);
	rig_stop();
}

TEST(a_writer_can_flush)
{
	rig_start((struct rig_options){.slot_shift = 1});
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	ring_writer_flush(rig.writer, rig.clock);
	ring_writer_flush(rig.writer, rig.clock);
	rig_drain();
	assert_int_equal(rig.read[0], 1);
	assert_int_equal(rig.packet_count, 1);
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	assert_int_equal(rig_settle(), 0);
	rig_stop();
}

TEST(a_clock_that_runs_backwards_does_not_show)
{
	for (enum path path = 0; path < PATH_COUNT; path++) {
		rig_start((struct rig_options){.slot_shift = 3});
		rig.shared->tick = -1000;
		for (int i = 0; i < 30; i++) {
			rig.shared->time += i % 3 ? 0 : 100000;
			rig_write_many(path, 0, 40);
			if (i % 2)
				rig_flush(false);
			rig_drain();
		}
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
}

TEST(alternating_paths_do_not_close_a_packet_for_each_event)
{
	rig_start((struct rig_options){.slot_shift = 2});
	for (int i = 0; i < 2000; i++) {
		rig_write(i % 2, 0, RIG_SMALL);
		rig_drain();
	}
	assert_int_equal(rig_settle(), 0);
	assert_in_range(rig.packet_count, 15, 17);
	rig_stop();
}

TEST(any_cpu_number_reaches_a_ring_and_errno_is_kept)
{
	static const int cpus[] = {0, 1, 255, 4096, INT_MAX, -2, INT_MIN};
	unsigned char room[RING_HEADROOM + 1 + RING_TAILROOM] = {0};
	uint64_t recorded = 0;

	rig_start((struct rig_options){.slot_shift = 2, .all_cpus = true});
	errno = EDOM;
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++)
		ring_write(rig.writer, rig_rseq(), rig.clock, 8, room + RING_HEADROOM, 1, cpus[i]);
	assert_int_equal(errno, EDOM);
	rig_flush(false);
	for (uint32_t idx = 0; idx < rig.stream_count; idx++)
		recorded += rig.streams[idx].reader.event_total;
	assert_int_equal(recorded, ARRAY_SIZE(cpus));
	rig_stop();
}

TEST(a_blocked_writer_gives_up_at_its_timeout)
{
	uint64_t start_ns = monotonic_ns();

	rig_start((struct rig_options){.blocking_timeout_us = 20000});
	rig_flush(true);
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	assert_true(monotonic_ns() - start_ns >= 20000000);
	assert_int_equal(rig_settle(), 1);
	rig_stop();
}

TEST(an_idle_ring_takes_no_data_page_and_cannot_shrink)
{
	struct stat before, after;

	rig_start((struct rig_options){.slot_shift = 2, .subbuf_shift = 20});
	assert_int_equal(fstat(rig.own->fd, &before), 0);
	rig_flush(true);
	rig_flush(true);
	rig_drain();
	assert_int_equal(fstat(rig.own->fd, &after), 0);
	assert_int_equal(after.st_blocks, before.st_blocks);
	assert_int_equal(ftruncate(rig.own->fd, 0), -1);
	rig_stop();
}

TEST(a_writer_maps_a_lane_only_once_it_needs_it)
{
	const struct ring *ring;

	if (!rig_has_rseq())
		skip();
	rig_start((struct rig_options){.subbuf_shift = 16, .flags = RING_CRASH | RING_RESERVE});
	ring = &rig.writer->rings[rig.stream_count - 1];
	rig_write_many(PATH_RSEQ, 0, 100);
	assert_in_range(ring->map_size, ring->subbuf_size, ring->subbuf_size + 2 * RING_GUARD_SIZE);
	assert_null(ring->lanes[1]);
	assert_int_equal(rig_settle(), 0);
	rig_write_many(PATH_PORTABLE, 0, 100);
	assert_non_null(ring->lanes[1]);
	assert_null(ring->lanes[2]);
	assert_int_equal(rig_settle(), 0);
	rig_stop();
}

TEST(a_writer_refuses_a_file_that_is_not_a_ring_of_its_channel)
{
	struct ring_config config = {.subbuf_shift = 13};
	struct ring_writer *writer;
	struct ring other;
	int fd = sealed_file_create("test");

	rig_start((struct rig_options){0});
	assert_int_equal(ring_writer_create(0, false, &writer), -EINVAL);
	assert_int_equal(ring_writer_create(2, false, &writer), 0);
	assert_int_equal(ring_writer_map(writer, 0, fd), -EPROTO);
	assert_int_equal(ring_writer_map(writer, 2, rig.own->fd), -EINVAL);
	assert_int_equal(ring_writer_map(writer, 0, rig.own->fd), 0);
	assert_int_equal(ring_writer_map(writer, 0, rig.own->fd), -EEXIST);
	assert_int_equal(ring_create(&other, &config, 1, fd), 0);
	assert_int_equal(ring_writer_map(writer, 1, fd), -EPROTO);
	rig.own->reader.ring.control->config.slot_shift = 9;
	assert_int_equal(ring_writer_map(writer, 1, rig.own->fd), -EPROTO);
	assert_false(ring_writer_is_complete(writer));
	ring_writer_destroy(writer);
	ring_unmap(&other);
	close(fd);
	rig_stop();
}

TEST(recording_resumes_after_the_control_words_are_overwritten)
{
	static const unsigned char patterns[] = {0x00, 0xff, 0x01, 0x3f};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct ring_reader *reader;

		rig_start((struct rig_options){.slot_shift = 1});
		reader = &rig.own->reader;
		rig_write_many(PATH_RSEQ, 0, 70);
		assert_int_equal(rig_settle(), 0);
		memset(&reader->ring.control->head, patterns[i], sizeof(uint64_t));
		memset(&reader->ring.control->consumed_pos, patterns[i], sizeof(uint64_t));
		rig_flush(false);
		assert_int_equal(reader->damaged_count, 1);
		rig_write_many(PATH_RSEQ, 1, 70);
		rig_flush(false);
		rig_drain();
		assert_int_equal(rig.read[1], 70);
		rig_stop();
	}
}

TEST(a_tail_that_is_written_over_counts_as_damage)
{
	if (!rig_has_rseq())
		skip();
	rig_start((struct rig_options){.slot_shift = 1});
	rig_write_many(PATH_RSEQ, 0, 5);
	rig.own->reader.ring.control->tail += 2 * RIG_SUBBUF_SIZE;
	rig_flush(false);
	assert_int_equal(rig.own->reader.damaged_count, 1);
	rig_stop();
}

TEST(a_corrupt_descriptor_gives_an_empty_packet)
{
	rig_start((struct rig_options){0});
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	rig_flush(false);
	rig.own->reader.ring.descriptors[0].end = UINT64_MAX;
	rig_drain();
	assert_int_equal(rig.packet_count, 1);
	assert_int_equal(rig.read[0], 0);
	assert_int_equal(rig.own->reader.damaged_count, 1);
	rig_stop();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_of_every_size_survive_many_laps),
		cmocka_unit_test(the_inline_path_takes_all_but_a_packets_first_and_last_events),
		cmocka_unit_test(headers_are_as_short_as_the_id_and_the_gap_allow),
		cmocka_unit_test(a_full_ring_drops_and_counts),
		cmocka_unit_test(a_final_flush_after_drops_adds_no_empty_packet),
		cmocka_unit_test(a_loss_while_the_last_packet_is_held_is_still_reported),
		cmocka_unit_test(losses_are_counted_by_reason),
		cmocka_unit_test(overwriting_keeps_the_newest_and_counts_packets),
		cmocka_unit_test(only_the_first_and_final_flushes_make_empty_packets),
		cmocka_unit_test(a_writer_can_flush),
		cmocka_unit_test(a_clock_that_runs_backwards_does_not_show),
		cmocka_unit_test(alternating_paths_do_not_close_a_packet_for_each_event),
		cmocka_unit_test(any_cpu_number_reaches_a_ring_and_errno_is_kept),
		cmocka_unit_test(a_blocked_writer_gives_up_at_its_timeout),
		cmocka_unit_test(an_idle_ring_takes_no_data_page_and_cannot_shrink),
		cmocka_unit_test(a_loss_is_not_reported_by_a_packet_that_ended_before_it),
		cmocka_unit_test(a_writer_maps_a_lane_only_once_it_needs_it),
		cmocka_unit_test(a_writer_refuses_a_file_that_is_not_a_ring_of_its_channel),
		cmocka_unit_test(recording_resumes_after_the_control_words_are_overwritten),
		cmocka_unit_test(a_tail_that_is_written_over_counts_as_damage),
		cmocka_unit_test(a_corrupt_descriptor_gives_an_empty_packet),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
