/*
 * usage: seal [CLOSINGS]
 *
 * Closers on another CPU against writers that commit with no bus lock, on one ring. Each closer is
 * stopped at each of its steps while the writers go on.
 */
#include "common/base/sandbox.h"
#include "tests/unit/ring/rig.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRITER_COUNT 3
#define STOP_NS 20000

enum closing {
	FLUSH,
	ROTATION, /* always ends a packet, even an empty one */
	SNAPSHOT, /* then reads what an overwriting ring still holds */
	FLUSH_COMMAND,
	CLOSING_COUNT,
};

static const enum ring_hook steps[] = {
	RING_HOOK_SEAL_BEGUN,     RING_HOOK_SEAL_FROZEN, RING_HOOK_SEAL_FENCED,
	RING_HOOK_SEAL_CHECKED,   RING_HOOK_CLOSE_BEGUN, RING_HOOK_CLOSE_CHECKED,
	RING_HOOK_CLOSE_PREPARED, RING_HOOK_CLOSED,
};

static unsigned long closing_count = 320;
static bool is_over;
static __thread enum ring_hook stop_at = RING_HOOK_COUNT;
static unsigned long stop_counts[RING_HOOK_COUNT];

static void spin(int64_t duration_ns)
{
	for (int64_t start_ns = monotonic_ns(); monotonic_ns() - start_ns < duration_ns;)
		;
}

static void stop_briefly(enum ring_hook point)
{
	if (point != stop_at)
		return;
	__atomic_fetch_add(&stop_counts[point], 1, __ATOMIC_RELAXED);
	spin(STOP_NS);
}

static void *end_at_once(void *unused)
{
	return unused;
}

/* Long enough for a closer to give up waiting, and fence. A thread's end must not blunt that. */
static void pause_writing(uint64_t number)
{
	pthread_t thread;

	if (number % 16 == 0 && !pthread_create(&thread, NULL, end_at_once, NULL))
		pthread_join(thread, NULL);
	spin(2 * STOP_NS);
}

/* Author 0 writes in bursts, on the fast path. The others write now and then. */
static void *write_until_over(void *number)
{
	unsigned int author = *(const unsigned int *)number;

	while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
		/* Writers close packets too. */
		stop_at = steps[rig.shared->attempted[author] / 1000 % ARRAY_SIZE(steps)];
		rig_write(author == 1 ? PATH_PORTABLE : PATH_RSEQ, author, RIG_SMALL + author);
		if (author)
			usleep(author * 300);
		else if (rig.shared->attempted[0] % 256 == 0)
			pause_writing(rig.shared->attempted[0] / 256);
	}
	return NULL;
}

static void close_once(enum closing closing)
{
	if (closing == FLUSH_COMMAND)
		ring_writer_flush(rig.writer, rig.clock);
	else
		rig_flush(closing == ROTATION);
	rig_drain();
}

/* Waits for a lent packet, but not for long: the writers may not be running. */
static void await_lent_packet(void)
{
	for (int64_t start_ns = monotonic_ns();
	     !ring_is_lent(ring_head(&rig.own->reader.ring)) && monotonic_ns() - start_ns < 100000;)
		;
}

static void race(enum closing closing)
{
	static const unsigned int authors[WRITER_COUNT] = {0, 1, 2};
	pthread_t threads[WRITER_COUNT];
	uint64_t lost;

	rig_start((struct rig_options){.flags = closing == SNAPSHOT ? RING_OVERWRITE : 0,
				       .subbuf_shift = 14,
				       .slot_shift = 2,
				       .header = RING_HEADER_RECORDER,
				       .real_clock = true});
	is_over = false;
	rig_hook = stop_briefly;
	for (unsigned int i = 0; i < WRITER_COUNT; i++)
		assert_int_equal(
			pthread_create(&threads[i], NULL, write_until_over, (void *)&authors[i]),
			0);
	for (unsigned long i = 0; i < closing_count / (closing == FLUSH_COMMAND ? 16 : 1); i++) {
		/* A closer that may not run on the ring's CPU has to fence the slow way. */
		if (i % 16 == 0 && rig_leave_cpu() && i % 512)
			rig_roam();
		stop_at = i % 2 ? steps[i / 2 % ARRAY_SIZE(steps)] : RING_HOOK_COUNT;
		await_lent_packet();
		close_once(closing);
	}
	stop_at = RING_HOOK_COUNT;
	__atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
	for (unsigned int i = 0; i < WRITER_COUNT; i++)
		pthread_join(threads[i], NULL);
	rig_drain();
	lost = rig_settle();
	print_message("%llu packets, %llu events of the fast writer read, %llu lost\n",
		      (unsigned long long)rig.packet_count, (unsigned long long)rig.read[0],
		      (unsigned long long)lost);
	rig_stop();
}

TEST(closers_on_another_cpu_lose_and_tear_nothing)
{
	for (enum closing closing = 0; closing < CLOSING_COUNT; closing++)
		race(closing);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		print_message("%lu stops at step %zu\n", stop_counts[steps[i]], i);
}

static enum ring_hook fatal_point;

static void die(enum ring_hook point)
{
	if (point == fatal_point)
		_exit(0);
}

static void expect_success(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

TEST(a_closer_killed_at_any_step_holds_up_no_one)
{
	if (!rig_has_rseq())
		skip();
	for (unsigned int i = 0; i < ARRAY_SIZE(steps) * (PATH_COUNT + 1); i++) {
		unsigned int heir = i / ARRAY_SIZE(steps);
		pid_t child;

		rig_start((struct rig_options){.slot_shift = 2});
		rig_write_many(PATH_RSEQ, 0, 5);
		fatal_point = steps[i % ARRAY_SIZE(steps)];
		child = fork();
		if (!child) {
			rig_leave_cpu();
			rig_hook = die;
			ring_writer_flush(rig.writer, rig.clock);
			_exit(1);
		}
		expect_success(child);
		if (heir < PATH_COUNT)
			rig_write_many(heir, 1, 5);
		else
			rig_leave_cpu();
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
}

static void *flush_without_membarrier(void *unused)
{
	struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
				      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
				      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
				      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};

	rig_leave_cpu();
	/* Without a filter, as under an emulator, this is one more ordinary flush. */
	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		      &(struct sock_fprog){ARRAY_SIZE(rules), rules});
	rig_flush(true);
	return unused;
}

TEST(a_reader_that_is_refused_every_fence_still_gets_the_last_packet)
{
	pthread_t thread;

	rig_start((struct rig_options){.slot_shift = 2});
	rig_write_many(PATH_RSEQ, 0, 5);
	assert_int_equal(pthread_create(&thread, NULL, flush_without_membarrier, NULL), 0);
	pthread_join(thread, NULL);
	rig_drain();
	assert_int_equal(rig.read[0], 5);
	rig_stop();
}

/* Any other call kills the process, membarrier() among them. */
static void sandbox(void)
{
#define ALLOW(name) \
	BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), \
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
	struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
				      ALLOW(futex),
				      ALLOW(getpid),
				      ALLOW(gettid),
				      ALLOW(exit_group),
				      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};

	lttng_ust_private_sandbox_enter(NULL);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		  &(struct sock_fprog){ARRAY_SIZE(rules), rules}))
		_exit(1);
}

TEST(a_sandboxed_writer_fills_and_joins_packets_without_a_call)
{
	if (!rig_has_rseq())
		skip();
	for (uint32_t flags = 0; flags <= RING_RESERVE; flags += RING_RESERVE) {
		pid_t child;

		rig_start((struct rig_options){.flags = flags, .slot_shift = 4});
		/* In a child, so that the next one finds a packet in a lane that it has not mapped.
		 */
		for (int is_sandboxed = 0; is_sandboxed < 2; is_sandboxed++) {
			child = fork();
			if (!child) {
				if (is_sandboxed)
					sandbox();
				rig_write_many(is_sandboxed ? PATH_RSEQ : PATH_PORTABLE, 0, 200);
				syscall(SYS_exit_group, 0);
			}
			expect_success(child);
		}
		assert_int_equal(rig_settle(), 0);
		rig_stop();
	}
}

TEST(a_writer_that_cannot_seal_records_on_its_own_cpu)
{
	unsigned char room[RING_HEADROOM + 1 + RING_TAILROOM] = {0};
	uint64_t recorded = 0;

	rig_start((struct rig_options){.slot_shift = 1, .all_cpus = true});
	if (!rig_has_rseq() || !rig_leave_cpu()) {
		rig_stop();
		skip();
	}
	rig_return_to_cpu();
	ring_write(rig.writer, rig_rseq(), rig.clock, 8, room + RING_HEADROOM, 1, -1);
	rig_leave_cpu();
	/* A getcpu plugin names the ring whose packet is lent. */
	ring_write(rig.writer, rig_rseq(), rig.clock, 8, room + RING_HEADROOM, 1,
		   (int)rig.stream_count - 1);
	rig_flush(false);
	for (uint32_t idx = 0; idx < rig.stream_count; idx++)
		recorded += rig.streams[idx].reader.event_total;
	/* Where commits are atomic, it can seal from anywhere. */
	assert_int_equal(rig.own->reader.event_total,
			 rig.own->reader.ring.config.flags & RING_UNLOCKED ? 1 : 2);
	assert_int_equal(recorded, 2);
	rig_stop();
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(closers_on_another_cpu_lose_and_tear_nothing),
		cmocka_unit_test(a_closer_killed_at_any_step_holds_up_no_one),
		cmocka_unit_test(a_reader_that_is_refused_every_fence_still_gets_the_last_packet),
		cmocka_unit_test(a_sandboxed_writer_fills_and_joins_packets_without_a_call),
		cmocka_unit_test(a_writer_that_cannot_seal_records_on_its_own_cpu),
	};

	if (argc > 1)
		closing_count = strtoul(argv[1], NULL, 10);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
