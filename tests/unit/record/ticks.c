/* The map from ticks to nanoseconds, against a machine whose time is made up. */
#include "cli/record/ticks.h"

#include <stdlib.h>

#include "tests/unit/unit.h"

#define EVENT_GAP_NS 250000
#define MAX_EVENTS 400000

static const double frequencies[] = {24e6, 1e9, 2.1e9, 5.7e9};

static struct {
	double frequency;
	long double ticks;
	long double ns;
	double ppm;
	unsigned int seed;
} machine;

static struct tick_pair events[MAX_EVENTS];
static size_t event_count;
static struct tick_map *map;

static void pass(double ns)
{
	machine.ticks += ns * machine.frequency / 1e9;
	machine.ns += ns * (1 + machine.ppm / 1e6);
}

static struct tick_pair read_pair(void)
{
	pass(100);
	return (struct tick_pair){machine.ticks, machine.ns + rand_r(&machine.seed) % 61 - 30};
}

static void start(double frequency)
{
	machine = (__typeof__(machine)){frequency, 1e12, 5e14, 0, 1};
	event_count = 0;
	tick_map_destroy(map);
	map = tick_map_create(read_pair);
}

static void emit(int64_t duration_ns)
{
	for (; duration_ns > 0; duration_ns -= EVENT_GAP_NS) {
		assert_true(event_count < MAX_EVENTS);
		events[event_count++] = (struct tick_pair){machine.ticks, machine.ns};
		pass(EVENT_GAP_NS);
	}
}

static void run(unsigned int periods)
{
	while (periods--) {
		emit(TICKS_PERIOD_NS);
		tick_map_sample(map);
	}
}

/* Checks the events from `first` on. Returns how many are doubtful. */
static size_t check(size_t first)
{
	struct tick_cursor cursor = {.map = map};
	uint64_t previous_ns = 0;
	size_t doubtful = 0;

	for (size_t i = first; i < event_count; i++) {
		uint64_t ns = tick_cursor_ns(&cursor, events[i].ticks);

		assert_true(ns >= previous_ns);
		if (cursor.stretch.is_doubtful)
			doubtful++;
		else
			assert_in_range(ns, events[i].ns - TICKS_ACCURACY_NS,
					events[i].ns + TICKS_ACCURACY_NS);
		previous_ns = ns;
	}
	return doubtful;
}

TEST(stamps_follow_a_clock_whose_rate_keeps_changing)
{
	for (size_t i = 0; i < ARRAY_SIZE(frequencies); i++) {
		start(frequencies[i]);
		for (int change = 0; change < 500; change++) {
			size_t first = event_count;
			int64_t before = 1 + rand_r(&machine.seed) % 31;

			emit(before * EVENT_GAP_NS);
			machine.ppm = machine.ppm > 0 ? -250 : 250;
			emit(TICKS_PERIOD_NS - before * EVENT_GAP_NS);
			tick_map_sample(map);
			run(rand_r(&machine.seed) % 4);
			/* As a recorder that keeps up does. The check below is a snapshot's. */
			if (change % 2)
				assert_int_equal(check(first), 0);
		}
		assert_int_equal(check(0), 0);
	}
}

TEST(a_result_never_changes)
{
	static uint64_t results[2000];

	start(2.1e9);
	for (size_t i = 0; i < ARRAY_SIZE(results); i++) {
		machine.ppm = rand_r(&machine.seed) % 500;
		emit(EVENT_GAP_NS);
		results[i] = tick_cursor_ns(&(struct tick_cursor){.map = map}, events[i].ticks);
	}
	for (size_t i = 0; i < ARRAY_SIZE(results); i++)
		assert_int_equal(tick_cursor_ns(&(struct tick_cursor){.map = map}, events[i].ticks),
				 results[i]);
}

TEST(an_event_keeps_its_time_through_hours_of_a_steady_clock)
{
	start(24e6);
	run(2);
	for (int period = 0; period < 1500000; period++) {
		pass(TICKS_PERIOD_NS);
		tick_map_sample(map);
	}
	run(2);
	assert_int_equal(check(0), 0);
}

TEST(past_the_limit_of_memory_the_oldest_stamps_are_doubtful)
{
	start(1e9);
	run(2);
	for (int period = 0; period < 200000; period++) {
		machine.ppm = period % 3 * 100;
		pass(TICKS_PERIOD_NS);
		tick_map_sample(map);
	}
	run(2);
	assert_int_equal(check(0), event_count / 2);
}

TEST(a_stopped_recorder_matters_only_if_the_rate_changed)
{
	start(2.1e9);
	run(1000);
	emit(1e9);
	run(2);
	assert_int_equal(check(0), 0);
	emit(5e8);
	machine.ppm = 100;
	emit(5e8);
	run(5);
	assert_in_range(check(0), 1e9 / EVENT_GAP_NS, 1.1e9 / EVENT_GAP_NS);
}

TEST(a_counter_that_runs_through_a_suspend_spoils_one_period)
{
	for (size_t i = 0; i < ARRAY_SIZE(frequencies); i++) {
		start(frequencies[i]);
		run(10);
		emit(TICKS_PERIOD_NS / 2);
		machine.ticks += 3600 * machine.frequency;
		run(10);
		assert_in_range(check(0), 1, 2 * TICKS_PERIOD_NS / EVENT_GAP_NS);
		assert_false(tick_map_has_restarted(map));
	}
}

TEST(a_counter_that_restarts_is_noticed)
{
	start(2.1e9);
	run(10);
	machine.ticks = 0;
	pass(TICKS_PERIOD_NS);
	tick_map_sample(map);
	assert_true(tick_map_has_restarted(map));
	assert_int_equal(check(0), 0);
}

TEST(ticks_outside_the_map_are_doubtful_and_stay_within_it)
{
	struct tick_cursor cursor;

	start(2.1e9);
	run(2);
	cursor = (struct tick_cursor){.map = map};
	assert_in_range(tick_cursor_ns(&cursor, UINT64_MAX), events[event_count - 1].ns,
			machine.ns + TICKS_ACCURACY_NS);
	assert_true(cursor.stretch.is_doubtful);
	assert_in_range(tick_cursor_ns(&cursor, 0), 5e14, events[0].ns);
	assert_true(cursor.stretch.is_doubtful);
}

TEST(a_short_header_cannot_wrap_once_converted)
{
	static const unsigned int shifts[ARRAY_SIZE(frequencies)] = {6, 1, 0, 0};

	for (size_t i = 0; i < ARRAY_SIZE(frequencies); i++) {
		start(frequencies[i]);
		assert_int_equal(tick_map_gap_shift(map), shifts[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stamps_follow_a_clock_whose_rate_keeps_changing),
		cmocka_unit_test(a_result_never_changes),
		cmocka_unit_test(an_event_keeps_its_time_through_hours_of_a_steady_clock),
		cmocka_unit_test(past_the_limit_of_memory_the_oldest_stamps_are_doubtful),
		cmocka_unit_test(a_stopped_recorder_matters_only_if_the_rate_changed),
		cmocka_unit_test(a_counter_that_runs_through_a_suspend_spoils_one_period),
		cmocka_unit_test(a_counter_that_restarts_is_noticed),
		cmocka_unit_test(ticks_outside_the_map_are_doubtful_and_stay_within_it),
		cmocka_unit_test(a_short_header_cannot_wrap_once_converted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
