/*
 * A child needs what our locks guard to be whole. But fork() runs other libraries' handlers before
 * and after ours, and their locks may be held by a thread that wants one of ours, or wanted by a
 * thread that has one. No order of handlers avoids both, so fork() takes no lock of ours.
 *
 * Instead it closes a gate, and waits for the holders to leave. Threads that come later wait at
 * the gate. Either wait ends if the other side turns out to be stuck: in a real cycle it stays so
 * until we are done. Should a holder be caught by the fork all the same, the child is told.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <lttng/ust-cancelstate.h>

#include "common/base/futex.h"
#include "common/base/sandbox.h"
#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/locals.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-common/rcu.h"

/* Without /proc, a thread that makes no progress may only be waiting for a processor. */
#define BLIND_SLOWDOWN 10

/* Patience shrinks to these in a program whose forks keep closing a cycle. */
#define LEAST_ASLEEP_MS 3
#define LEAST_TOTAL_MS 100

#define NOT_STUCK (-2)
#define ALWAYS_STUCK (-3)

/* One thread's watch on another, which it looks at each millisecond. */
struct vigil {
	pid_t tid;
	int64_t cpu_ns;
	int rounds;
	int score;
};

static struct {
	uint32_t tid; /* of the thread that forks, or 0 while the gate is open */
	pthread_t thread;
	int64_t stuck_cpu_ns; /* its CPU time when it was found stuck */
	struct patience patience;
	sigset_t mask;
} gate = {.patience = {48, 500}};

/* Each is here before it is first taken. The libraries have three. */
static struct fork_lock *locks[8];

/* The kernel's letter for what the thread is doing, or 0. */
static char state_of(pid_t tid)
{
	char text[64] = "";
	const char *name_end;
	long fd;

	if (lttng_ust_private_is_sandboxed())
		return 0;
	snprintf(text, sizeof(text), "/proc/self/task/%d/stat", (int)tid);
	fd = syscall(SYS_openat, AT_FDCWD, text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 0;
	syscall(SYS_read, fd, text, sizeof(text) - 1);
	syscall(SYS_close, fd);
	name_end = strrchr(text, ')');
	return name_end && name_end[1] ? name_end[2] : 0;
}

static void shrink(int *patience_ms, int least_ms)
{
	const int half_ms = __atomic_load_n(patience_ms, __ATOMIC_RELAXED) / 2;

	if (half_ms >= least_ms)
		__atomic_store_n(patience_ms, half_ms, __ATOMIC_RELAXED);
}

/* Returns NOT_STUCK, ALWAYS_STUCK, or the CPU time at which the thread is stuck. */
static int64_t watch(struct vigil *vigil, pid_t tid, struct patience *patience)
{
	const int total_ms = __atomic_load_n(&patience->total_ms, __ATOMIC_RELAXED);
	const int asleep_ms = __atomic_load_n(&patience->asleep_ms, __ATOMIC_RELAXED);
	const int64_t cpu_ns = thread_cpu_ns(tid);
	char state;

	if (cpu_ns < 0)
		return ALWAYS_STUCK;
	if (++vigil->rounds > total_ms) {
		shrink(&patience->total_ms, MAX(4 * asleep_ms, LEAST_TOTAL_MS));
		return ALWAYS_STUCK;
	}
	if (tid != vigil->tid || cpu_ns != vigil->cpu_ns) {
		*vigil = (struct vigil){tid, cpu_ns, vigil->rounds, 0};
		return NOT_STUCK;
	}
	state = state_of(tid);
	vigil->score += state == 'S' ? BLIND_SLOWDOWN : !state;
	return vigil->score >= asleep_ms * BLIND_SLOWDOWN ? cpu_ns : NOT_STUCK;
}

static pid_t forker(void)
{
	return (pid_t)__atomic_load_n(&gate.tid, __ATOMIC_SEQ_CST);
}

static bool is_known_stuck(pid_t tid)
{
	const int64_t cpu_ns = __atomic_load_n(&gate.stuck_cpu_ns, __ATOMIC_RELAXED);

	return cpu_ns == ALWAYS_STUCK || cpu_ns == thread_cpu_ns(tid);
}

/* Returns true once the gate is open, or false if the caller must go round it. */
static bool wait_at_gate(void)
{
	struct vigil vigil = {0};

	for (pid_t tid; (tid = forker());) {
		int64_t verdict;

		/* The fork is waiting for a holder to finish. */
		if (locals.locks_held || is_known_stuck(tid))
			return false;
		verdict = watch(&vigil, tid, &gate.patience);
		if (verdict != NOT_STUCK && tid == forker()) {
			shrink(&gate.patience.asleep_ms, LEAST_ASLEEP_MS);
			__atomic_store_n(&gate.stuck_cpu_ns, verdict, __ATOMIC_RELAXED);
			return false;
		}
		if (futex_wait(&gate.tid, FUTEX_IN_PROCESS, tid, NS_PER_MS) != -ETIMEDOUT)
			vigil = (struct vigil){0};
	}
	return true;
}

static struct fork_lock *listed(size_t idx)
{
	return idx < ARRAY_SIZE(locks) ? __atomic_load_n(&locks[idx], __ATOMIC_SEQ_CST) : NULL;
}

static void list_once(struct fork_lock *lock)
{
	for (size_t i = 0; i < ARRAY_SIZE(locks); i++) {
		struct fork_lock *found = listed(i);

		if (!found)
			__atomic_compare_exchange_n(&locks[i], &found, lock, false,
						    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
		if (!found || found == lock)
			return;
	}
}

void lttng_ust_private_fork_lock_take(struct fork_lock *lock)
{
	const int saved_errno = errno;

	list_once(lock);
	for (;;) {
		const bool goes_round = locals.fork_depth || !wait_at_gate();

		pthread_mutex_lock(&lock->mutex);
		if (goes_round || !forker())
			break;
		pthread_mutex_unlock(&lock->mutex);
	}
	locals.locks_held++;
	__atomic_store_n(&lock->holder, pthread_self(), __ATOMIC_RELAXED);
	__atomic_store_n(&lock->holder_tid, gettid(), __ATOMIC_SEQ_CST);
	errno = saved_errno;
}

void lttng_ust_private_fork_lock_drop(struct fork_lock *lock)
{
	__atomic_store_n(&lock->holder_tid, 0, __ATOMIC_RELEASE);
	__atomic_store_n(&lock->holder, 0, __ATOMIC_RELAXED);
	locals.locks_held--;
	pthread_mutex_unlock(&lock->mutex);
}

bool fork_lock_is_mine(const struct fork_lock *lock)
{
	return locals.locks_held &&
	       pthread_equal(__atomic_load_n(&lock->holder, __ATOMIC_RELAXED), pthread_self());
}

static void wait_for_holder(struct fork_lock *lock)
{
	struct vigil vigil = {0};

	for (;;) {
		struct timespec deadline;
		pid_t tid;

		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_nsec += NS_PER_MS;
		deadline.tv_sec += deadline.tv_nsec / NS_PER_S;
		deadline.tv_nsec %= NS_PER_S;
		if (!pthread_mutex_timedlock(&lock->mutex, &deadline))
			break;
		/* Between two holders we watch ourselves, and so see progress. */
		tid = __atomic_load_n(&lock->holder_tid, __ATOMIC_RELAXED) ?: gettid();
		if (watch(&vigil, tid, &lock->patience) != NOT_STUCK)
			return;
	}
	pthread_mutex_unlock(&lock->mutex);
}

/* Fails only behind another fork that is stuck, which has closed it already. */
static void close_gate(void)
{
	uint32_t open = 0;

	while (!__atomic_compare_exchange_n(&gate.tid, &open, gettid(), false, __ATOMIC_SEQ_CST,
					    __ATOMIC_SEQ_CST)) {
		if (!wait_at_gate())
			return;
		open = 0;
	}
	__atomic_store_n(&gate.stuck_cpu_ns, NOT_STUCK, __ATOMIC_RELAXED);
	__atomic_store_n(&gate.thread, pthread_self(), __ATOMIC_RELAXED);
	/* A signal handler might never return. */
	signals_block(&gate.mask);
}

static bool has_closed_gate(void)
{
	return pthread_equal(__atomic_load_n(&gate.thread, __ATOMIC_RELAXED), pthread_self());
}

static void open_gate(void)
{
	const bool is_ours = has_closed_gate();
	const sigset_t mask = gate.mask;

	__atomic_store_n(&gate.thread, 0, __ATOMIC_RELAXED);
	__atomic_store_n(&gate.stuck_cpu_ns, NOT_STUCK, __ATOMIC_RELAXED);
	__atomic_store_n(&gate.tid, 0, __ATOMIC_SEQ_CST);
	futex_wake(&gate.tid, FUTEX_IN_PROCESS);
	if (is_ours)
		pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void lttng_ust_private_fork_begin(void)
{
	const int saved_errno = errno;

	if (locals.fork_depth++)
		return;
	lttng_ust_cancelstate_disable_push();
	close_gate();
	for (size_t i = 0; listed(i); i++) {
		if (!fork_lock_is_mine(listed(i)))
			wait_for_holder(listed(i));
	}
	errno = saved_errno;
}

bool lttng_ust_private_fork_end_in_parent(void)
{
	if (!locals.fork_depth || --locals.fork_depth)
		return false;
	if (has_closed_gate())
		open_gate();
	lttng_ust_cancelstate_disable_pop();
	return true;
}

static void repair_locks(void)
{
	for (size_t i = 0; listed(i); i++) {
		struct fork_lock *lock = listed(i);

		if (fork_lock_is_mine(lock)) {
			lock->holder_tid = gettid();
			continue;
		}
		lock->is_torn |= lock->holder_tid != 0;
		lock->holder_tid = 0;
		lock->holder = 0;
		lock->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	}
}

bool lttng_ust_private_fork_end_in_child(void)
{
	if (!locals.fork_depth)
		return false;
	/* The first handler to run does this, since the program's may come before the last. */
	if (lttng_ust_private_skipped_fork_handlers()) {
		lttng_ust_urcu_after_fork_child();
		repair_locks();
	}
	if (--locals.fork_depth)
		return false;
	open_gate();
	lttng_ust_cancelstate_disable_pop();
	return true;
}
