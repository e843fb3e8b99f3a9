#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

#include "liblttng-ust-common/rcu.h"
#include "tests/unit/unit.h"

#define UPDATES 300

struct item {
	struct rcu_garbage garbage;
	int destroyed;
};

static struct item items[UPDATES];
static struct item *current = items;
static int stop, stale_reads;

static void destroy(struct rcu_garbage *garbage)
{
	__atomic_store_n(&CONTAINER_OF(garbage, struct item, garbage)->destroyed, 1,
			 __ATOMIC_RELAXED);
}

static void *read_until_stopped(void *unused __attribute__((unused)))
{
	while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) {
		const struct item *item;

		lttng_ust_urcu_read_lock();
		item = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
		lttng_ust_urcu_read_lock();
		lttng_ust_urcu_read_unlock();
		sched_yield();
		if (__atomic_load_n(&item->destroyed, __ATOMIC_RELAXED))
			__atomic_add_fetch(&stale_reads, 1, __ATOMIC_RELAXED);
		lttng_ust_urcu_read_unlock();
	}
	return NULL;
}

TEST(nothing_is_destroyed_under_a_reader)
{
	pthread_t readers[2];

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		assert_int_equal(pthread_create(&readers[i], NULL, read_until_stopped, NULL), 0);
	for (int i = 1; i < UPDATES; i++) {
		__atomic_store_n(&current, &items[i], __ATOMIC_RELEASE);
		lttng_ust_rcu_retire(&items[i - 1].garbage, destroy);
		assert_true(lttng_ust_rcu_drain(RCU_FOREVER));
		assert_true(items[i - 1].destroyed);
	}
	__atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		pthread_join(readers[i], NULL);
	assert_int_equal(stale_reads, 0);
}

static void *end_while_reading(void *unused __attribute__((unused)))
{
	lttng_ust_urcu_read_lock();
	return lttng_ust_urcu_reader;
}

TEST(threads_that_ended_hold_up_nothing_and_give_their_readers_back)
{
	void *seen[1000];
	size_t distinct = 0;

	for (size_t round = 0; round < ARRAY_SIZE(seen); round++) {
		pthread_t thread;
		size_t i = 0;

		assert_int_equal(pthread_create(&thread, NULL, end_while_reading, NULL), 0);
		pthread_join(thread, &seen[distinct]);
		while (seen[i] != seen[distinct])
			i++;
		distinct += i == distinct;
	}
	lttng_ust_urcu_synchronize_rcu();
	assert_in_range(distinct, 1, 200);
}

TEST(a_reader_leaves_the_garbage_for_later)
{
	static struct item item;

	lttng_ust_urcu_read_lock();
	lttng_ust_rcu_retire(&item.garbage, destroy);
	lttng_ust_rcu_collect();
	assert_false(item.destroyed);
	lttng_ust_urcu_read_unlock();
	lttng_ust_rcu_collect();
	assert_true(item.destroyed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_is_destroyed_under_a_reader),
		cmocka_unit_test(threads_that_ended_hold_up_nothing_and_give_their_readers_back),
		cmocka_unit_test(a_reader_leaves_the_garbage_for_later),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
