/* Real threads and signals on every CPU, against a reader that keeps flushing. */
#include "tests/unit/ring/rig.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define THREAD_COUNT 4
#define EVENT_COUNT 20000
#define SIGNAL_PERIOD_US 50
/* Under an emulator the handler can take the whole period. */
#define SIGNALS_FOR_NS 200000000

struct worker {
	pthread_t thread;
	enum path path;
	unsigned int author;
};

static __thread const struct worker *self;
static unsigned int running;

static void trace_from_handler(int signal)
{
	(void)signal;
	/* NOLINTNEXTLINE(bugprone-signal-handler): that it is safe here is the claim. */
	rig_write(self->path, THREAD_COUNT + self->author, RIG_SMALL + 3);
}

static void mask_alarm(int how)
{
	sigset_t alarm;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	pthread_sigmask(how, &alarm, NULL);
}

static void *work(void *worker)
{
	self = worker;
	mask_alarm(SIG_UNBLOCK);
	rig_write_many(self->path, self->author, EVENT_COUNT);
	mask_alarm(SIG_BLOCK);
	__atomic_fetch_sub(&running, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static void set_alarm(long period_us)
{
	struct itimerval timer = {{0, period_us}, {0, period_us}};

	assert_int_equal(setitimer(ITIMER_REAL, &timer, NULL), 0);
}

/* Returns the events lost. */
static uint64_t run(struct rig_options options, unsigned int portable_count)
{
	struct worker workers[THREAD_COUNT];
	uint64_t start_ns = monotonic_ns();
	uint64_t lost;

	options.all_cpus = options.real_clock = true;
	rig_start(options);
	signal(SIGALRM, trace_from_handler);
	mask_alarm(SIG_BLOCK);
	running = THREAD_COUNT;
	for (unsigned int i = 0; i < THREAD_COUNT; i++) {
		workers[i] = (struct worker){.path = i < portable_count, .author = i};
		assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	}
	set_alarm(SIGNAL_PERIOD_US);
	for (unsigned int turn = 0; __atomic_load_n(&running, __ATOMIC_SEQ_CST); turn++) {
		if (monotonic_ns() - start_ns > SIGNALS_FOR_NS)
			set_alarm(0);
		if (turn % 4 == 0)
			rig_flush(false);
		rig_drain();
		usleep(20);
	}
	set_alarm(0);
	for (unsigned int i = 0; i < THREAD_COUNT; i++)
		pthread_join(workers[i].thread, NULL);
	lost = rig_settle();
	rig_stop();
	return lost;
}

TEST(discarding_balances_exactly)
{
	for (unsigned int portable = 0; portable <= THREAD_COUNT; portable += 2)
		run((struct rig_options){.slot_shift = 1, .header = RING_HEADER_RECORDER},
		    portable);
}

TEST(blocking_loses_nothing)
{
	struct rig_options options = {
		.slot_shift = 2, .subbuf_shift = 16, .blocking_timeout_us = -1};

	for (unsigned int portable = 0; portable <= THREAD_COUNT; portable += 2)
		assert_int_equal(run(options, portable), 0);
}

TEST(overwriting_delivers_only_whole_packets)
{
	for (unsigned int portable = 0; portable <= THREAD_COUNT; portable += 2)
		run((struct rig_options){.flags = RING_OVERWRITE, .slot_shift = 1}, portable);
}

TEST(a_shared_ring_balances_exactly)
{
	run((struct rig_options){.flags = RING_SHARED, .slot_shift = 2, .subbuf_shift = 16}, 0);
}

static void *write_one(void *unused)
{
	rig_write(PATH_RSEQ, 0, RIG_SMALL);
	return unused;
}

TEST(unblocking_releases_a_blocked_writer)
{
	pthread_t thread;

	rig_start((struct rig_options){.blocking_timeout_us = -1});
	rig_flush(true);
	assert_int_equal(pthread_create(&thread, NULL, write_one, NULL), 0);
	usleep(10000);
	assert_int_equal(rig.shared->attempted[0], 0);
	ring_writer_unblock(rig.writer, true);
	pthread_join(thread, NULL);
	assert_int_equal(rig_settle(), 1);
	rig_stop();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(discarding_balances_exactly),
		cmocka_unit_test(blocking_loses_nothing),
		cmocka_unit_test(overwriting_delivers_only_whole_packets),
		cmocka_unit_test(a_shared_ring_balances_exactly),
		cmocka_unit_test(unblocking_releases_a_blocked_writer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
