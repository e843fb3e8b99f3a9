/* The queue of notifications. */
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "common/trigger/queue.h"
#include "tests/unit/unit.h"

#define WRITERS 3
#define EACH 5000

static struct queue queue;

/* Starts just before the positions wrap. */
static uint32_t reset(void)
{
	const uint32_t pos = UINT32_MAX - 4095;

	queue = (struct queue){.write_pos = pos, .read_pos = pos};
	return pos;
}

static size_t size_of(uint32_t number)
{
	return number * 37 % 300;
}

static void *write_all(void *argument)
{
	const uint64_t writer = *(const int *)argument;

	for (uint32_t number = 0; number < EACH; number++) {
		unsigned char captures[300];

		memset(captures, (int)number, sizeof(captures));
		while (!queue_push(&queue, writer << 32 | number, captures, size_of(number)))
			sched_yield();
	}
	return NULL;
}

TEST(each_writers_notifications_come_whole_and_in_order)
{
	static const int ids[WRITERS] = {0, 1, 2};
	uint32_t next[WRITERS] = {0}, pos = reset(), end_pos;
	pthread_t threads[WRITERS];

	for (int i = 0; i < WRITERS; i++)
		pthread_create(&threads[i], NULL, write_all, (void *)&ids[i]);
	for (int left = WRITERS * EACH; left; left--, pos = end_pos) {
		struct notification got;
		uint32_t number;

		while (queue_peek(&queue, pos, &got, &end_pos) != QUEUE_SLOT_READY)
			queue_await_bell(&queue);
		number = next[got.token >> 32]++;
		assert_int_equal((uint32_t)got.token, number);
		assert_int_equal(got.capture_size, size_of(number));
		for (size_t i = 0; i < size_of(number); i++)
			assert_int_equal(got.captures[i], number % 256);
		queue_release(&queue, pos, end_pos);
	}
	for (int i = 0; i < WRITERS; i++)
		pthread_join(threads[i], NULL);
}

TEST(an_unfinished_slot_can_be_stepped_over)
{
	const uint32_t pos = reset();
	struct notification got;
	uint32_t end_pos;

	assert_true(queue_push(&queue, 1, NULL, 0));
	assert_true(queue_push(&queue, 2, NULL, 0));
	queue.words[pos % QUEUE_BYTES / sizeof(uint32_t)] &= ~QUEUE_READY;
	assert_int_equal(queue_peek(&queue, pos, &got, &end_pos), QUEUE_SLOT_UNFINISHED);
	assert_int_equal(queue_peek(&queue, end_pos, &got, &end_pos), QUEUE_SLOT_READY);
	assert_int_equal(got.token, 2);
}

TEST(a_full_or_closed_queue_and_an_oversized_notification_are_refused)
{
	static const struct notification largest;
	int taken = 0;

	reset();
	assert_false(queue_push(&queue, 0, NULL, sizeof(largest.captures) + 1));
	while (queue_push(&queue, 0, largest.captures, sizeof(largest.captures)))
		taken++;
	assert_int_equal(taken, QUEUE_BYTES / (sizeof(largest) + sizeof(uint32_t)));
	reset();
	queue.is_closed = true;
	assert_false(queue_push(&queue, 0, NULL, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_writers_notifications_come_whole_and_in_order),
		cmocka_unit_test(an_unfinished_slot_can_be_stepped_over),
		cmocka_unit_test(a_full_or_closed_queue_and_an_oversized_notification_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
