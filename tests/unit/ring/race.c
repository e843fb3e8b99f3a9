/*
 * Races, forced at the hook points. A thread that is stopped there is played by doing the others'
 * work from inside the hook; one that is killed, by a child that exits from it.
 */
#include "tests/unit/ring/rig.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum author {
	VICTIM,
	INTRUDER
};

enum intrusion {
	ONE_EVENT,
	FLUSH,
	FLUSH_THEN_EVENT,
	LONG_PAUSE_THEN_EVENT,
	SEVERAL_LAPS,
	RECLAIM,
	INTRUSION_COUNT,
};

static const uint32_t modes[] = {0, RING_OVERWRITE, RING_CRASH, RING_CRASH | RING_OVERWRITE};

static struct {
	enum ring_hook point;
	unsigned int skips;
	enum intrusion intrusion;
	enum path path;
	bool reached[RING_HOOK_COUNT];
} race;

static void write_and_drain(enum path path, enum author author, int batches)
{
	for (int i = 0; i < batches; i++) {
		rig_write_many(path, author, 20);
		rig_drain();
	}
}

/* Returns the number of areas that were emptied. */
static unsigned int reclaim_what_was_read(void)
{
	struct ring_reader *reader = &rig.own->reader;
	unsigned int count = 0;

	for (uint64_t seq = 0; seq < reader->consumed_seq; seq++) {
		for (unsigned int lane = 0; lane < 2; lane++)
			count += !ring_reader_reclaim(reader, seq, lane);
	}
	ring_reader_reclaim_unused(reader, RING_FAST_LANE);
	return count;
}

static void intrude(enum ring_hook point)
{
	if (point != race.point || race.skips--)
		return;
	rig_hook = NULL;
	race.reached[point] = true;
	if (race.intrusion == FLUSH || race.intrusion == FLUSH_THEN_EVENT)
		rig_flush(true);
	if (race.intrusion == LONG_PAUSE_THEN_EVENT)
		rig.shared->time += UINT64_C(1) << 33;
	rig_drain();
	if (race.intrusion == SEVERAL_LAPS)
		write_and_drain(race.path, INTRUDER, 40);
	else if (race.intrusion == RECLAIM)
		reclaim_what_was_read();
	else if (race.intrusion != FLUSH)
		rig_write(race.path, INTRUDER, RIG_SMALL);
}

/* Takes the next digit, in base `count`, of a case's number. */
static unsigned int pick(unsigned int *number, unsigned int count)
{
	unsigned int digit = *number % count;

	*number /= count;
	return digit;
}

static bool is_of_sealing(enum ring_hook point)
{
	return point >= RING_HOOK_SEAL_BEGUN && point <= RING_HOOK_SEAL_CHECKED;
}

TEST(a_writer_stopped_at_any_point_loses_nothing)
{
	for (unsigned int i = 0;; i++) {
		unsigned int number = i;
		enum path path = pick(&number, PATH_COUNT);
		uint32_t flags = modes[pick(&number, ARRAY_SIZE(modes))];

		race.path = pick(&number, PATH_COUNT);
		race.intrusion = pick(&number, INTRUSION_COUNT);
		race.skips = pick(&number, 2);
		race.point = number;
		if (race.point == RING_HOOK_READ_DESCRIBED)
			break;
		rig_start((struct rig_options){.flags = flags,
					       .slot_shift = 2,
					       .header = i / 3 % 2,
					       .keeps_lock = i % 7 == 0});
		rig_hook = intrude;
		write_and_drain(path, VICTIM, 8);
		rig_hook = NULL;
		assert_int_equal(rig_settle(), 0);
		assert_int_equal(rig.skipped_packets, 0);
		rig_stop();
	}
	for (int point = 0; point < RING_HOOK_READ_DESCRIBED; point++)
		assert_true(race.reached[point] || (is_of_sealing(point) && !rig_has_rseq()));
}

static void write_during_flush(enum ring_hook point)
{
	if (point != race.point)
		return;
	rig_hook = NULL;
	race.reached[point] = true;
	rig_write_many(race.path, INTRUDER, 70);
}

TEST(a_flush_stopped_at_any_point_holds_up_no_writer)
{
	race.reached[RING_HOOK_CLOSE_PREPARED] = false;
	for (unsigned int i = 0; i < 4 * RING_HOOK_READ_DESCRIBED; i++) {
		unsigned int number = i;

		rig_start((struct rig_options){.slot_shift = 2});
		race.path = pick(&number, PATH_COUNT);
		rig_write_many(race.path, VICTIM, pick(&number, 2));
		race.point = number;
		rig_hook = write_during_flush;
		rig_flush(true);
		rig_hook = NULL;
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
	assert_true(race.reached[RING_HOOK_CLOSE_PREPARED]);
}

static uint64_t promised_time;

static void send_beacon(enum ring_hook point)
{
	if (point != race.point)
		return;
	rig_hook = NULL;
	promised_time = rig.shared->time += 1000;
	rig_flush(false);
}

TEST(nothing_older_follows_an_idle_flush)
{
	for (race.point = RING_HOOK_OPEN_STAMPED; race.point < RING_HOOK_OPENED; race.point++) {
		rig_start((struct rig_options){.slot_shift = 1});
		rig_settle();
		rig_hook = send_beacon;
		rig_write(PATH_RSEQ, VICTIM, RIG_SMALL);
		assert_true(promised_time > rig.own->time);
		rig.own->time = promised_time;
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
}

static void overwrite_everything(enum ring_hook point)
{
	if (point != RING_HOOK_READ_DESCRIBED)
		return;
	rig_hook = NULL;
	rig_write_many(PATH_RSEQ, INTRUDER, 200);
}

TEST(a_packet_overwritten_during_its_copy_is_not_delivered)
{
	rig_start((struct rig_options){.flags = RING_OVERWRITE, .slot_shift = 1});
	rig_write_many(PATH_RSEQ, VICTIM, 70);
	rig_hook = overwrite_everything;
	assert_int_equal(ring_reader_get(&rig.own->reader, 0), -EAGAIN);
	rig_settle();
	assert_int_equal(rig.read[VICTIM], 0);
	rig_stop();
}

static void write_during_reclaim(enum ring_hook point)
{
	if (point != RING_HOOK_CLAIMED || race.skips--)
		return;
	race.reached[point] = true;
	rig_write_many(race.path, INTRUDER, 20);
}

/* Not where a page is larger, and not under qemu-user 10, which refuses the advice. */
static bool can_free_an_area(void)
{
	void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	const bool is_freed = !madvise(page, 1, MADV_REMOVE);

	assert_int_equal(munmap(page, 1), 0);
	return is_freed && getpagesize() <= RIG_SUBBUF_SIZE;
}

TEST(a_reclaim_erases_nothing_that_is_written_meanwhile)
{
	for (unsigned int i = 0; i < 2 * PATH_COUNT * ARRAY_SIZE(modes); i++) {
		unsigned int number = i;

		race.path = pick(&number, PATH_COUNT);
		race.skips = pick(&number, 2);
		race.reached[RING_HOOK_CLAIMED] = false;
		rig_start((struct rig_options){.flags = modes[number], .slot_shift = 1});
		rig_write_many(race.path, VICTIM, 20);
		rig_settle();
		rig_write_many(race.path, VICTIM, 20);
		rig_settle();
		rig_hook = write_during_reclaim;
		assert_true(reclaim_what_was_read() || !can_free_an_area());
		assert_true(race.reached[RING_HOOK_CLAIMED]);
		assert_int_equal(rig_settle(), 0);
		assert_int_equal(rig.read[INTRUDER], 20);
		rig_stop();
	}
}

static void die(enum ring_hook point)
{
	if (point == race.point)
		_exit(0);
}

static void run_until_death(enum path path)
{
	pid_t child = fork();

	if (child == 0) {
		rig_hook = die;
		rig_write_many(path, VICTIM, 70);
		_exit(0);
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
	/* It died between its commit and its own count. */
	rig.shared->attempted[VICTIM] += race.point == RING_HOOK_APPENDED;
}

TEST(a_writer_killed_at_any_point_stalls_no_one)
{
	for (unsigned int i = 0; i < 8 * RING_HOOK_READ_DESCRIBED; i++) {
		unsigned int number = i;
		enum path path = pick(&number, PATH_COUNT);

		rig_start((struct rig_options){.flags = modes[pick(&number, 2)], .slot_shift = 2});
		race.path = pick(&number, PATH_COUNT);
		race.point = number;
		run_until_death(path);
		rig_drain();
		write_and_drain(race.path, INTRUDER, 30);
		assert_int_equal(rig_settle(), 0);
		assert_int_equal(rig.read[INTRUDER], 600);
		rig_stop();
	}
}

TEST(the_pins_of_dead_writers_are_taken_back)
{
	rig_start((struct rig_options){.slot_shift = 1});
	race.point = RING_HOOK_APPEND_COPIED;
	for (int i = 0; i < 5 * RING_LANES; i++) {
		run_until_death(PATH_PORTABLE);
		rig_drain();
	}
	write_and_drain(PATH_PORTABLE, INTRUDER, 10);
	assert_int_equal(rig_settle(), 0);
	rig_stop();
}

TEST(a_shared_ring_outlives_a_writer_that_dies_with_the_pin)
{
	rig_start((struct rig_options){.flags = RING_SHARED, .slot_shift = 1});
	race.point = RING_HOOK_APPEND_COPIED;
	run_until_death(PATH_RSEQ);
	write_and_drain(PATH_RSEQ, INTRUDER, 20);
	assert_int_equal(rig_settle(), 0);
	rig_stop();
}

static unsigned int depth;

static void nest(enum ring_hook point)
{
	if (point != RING_HOOK_APPEND_COPIED || depth == RIG_MAX_AUTHORS - 1)
		return;
	rig_drain();
	rig_write(PATH_PORTABLE, ++depth, RIG_SMALL);
	rig_hook = NULL;
}

TEST(past_the_last_spare_an_event_is_counted)
{
	rig_start((struct rig_options){.slot_shift = 1});
	rig_hook = nest;
	rig_write(PATH_PORTABLE, 0, RIG_SMALL);
	assert_int_equal(depth, 2 * (RING_LANES - 1));
	/* The innermost, and the one whose packet it closed, find the next slot all pinned. */
	assert_int_equal(rig_lost(RING_LOSS_NO_MEMORY), 2);
	assert_int_equal(rig_settle(), 2);
	rig_stop();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_writer_stopped_at_any_point_loses_nothing),
		cmocka_unit_test(a_flush_stopped_at_any_point_holds_up_no_writer),
		cmocka_unit_test(nothing_older_follows_an_idle_flush),
		cmocka_unit_test(a_packet_overwritten_during_its_copy_is_not_delivered),
		cmocka_unit_test(a_reclaim_erases_nothing_that_is_written_meanwhile),
		cmocka_unit_test(a_writer_killed_at_any_point_stalls_no_one),
		cmocka_unit_test(the_pins_of_dead_writers_are_taken_back),
		cmocka_unit_test(a_shared_ring_outlives_a_writer_that_dies_with_the_pin),
		cmocka_unit_test(past_the_last_spare_an_event_is_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
