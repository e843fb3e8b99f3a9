#include "liblttng-ust/control/retry.h"

#include <unistd.h>

#include "common/base/process.h"
#include "common/base/sandbox.h"
#include "common/wire/socket.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/own/thread.h"

/* How soon the thread notices that it must end. */
#define GLANCE_MS 50

static struct {
	pthread_mutex_t lock; /* over all but the worker, which is the keeper's */
	struct own_thread keeper, worker;
	struct process_mark has_thread; /* not in a child that ran no fork handler */
	void (*catch_up)(void);
	bool is_wanted;
	bool is_running;
	unsigned int aside_depth; /* also read atomically */
} retry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool must_end(void)
{
	return __atomic_load_n(&retry.aside_depth, __ATOMIC_SEQ_CST);
}

static void work(void)
{
	if (!own_thread_leave_descriptors(settings.debug))
		retry.catch_up();
}

/* A round that was cut short is due again. */
static bool take_round(bool had_one)
{
	bool is_due;

	pthread_mutex_lock(&retry.lock);
	retry.is_wanted |= had_one && must_end();
	is_due = retry.is_running = retry.is_wanted && !must_end();
	retry.is_wanted &= !is_due;
	pthread_mutex_unlock(&retry.lock);
	return is_due;
}

/* Should it be the last thread, it runs exit(), which needs the program's descriptors. */
static void keep(void)
{
	for (bool had_one = false; take_round(had_one); had_one = true) {
		if (!own_thread_start(&retry.worker, work))
			own_thread_join(&retry.worker);
	}
}

static void start_if_due(void)
{
	if (!retry.is_wanted || retry.is_running || must_end() || lttng_ust_private_is_sandboxed())
		return;
	if (process_mark_is_set(&retry.has_thread))
		own_thread_join(&retry.keeper);
	else
		own_thread_note_process_name();
	process_mark_set(&retry.has_thread, true);
	retry.is_running = !own_thread_start(&retry.keeper, keep);
}

void retry_start(void (*catch_up)(void))
{
	pthread_mutex_lock(&retry.lock);
	if (!retry.catch_up)
		retry.catch_up = catch_up;
	retry.is_wanted = true;
	start_if_due();
	pthread_mutex_unlock(&retry.lock);
}

bool retry_await(int fd)
{
	struct pollfd input = {.fd = fd, .events = POLLIN};

	while (!must_end()) {
		if (wire_poll(&input, 1, GLANCE_MS) > 0)
			return true;
	}
	return false;
}

bool retry_is_current(void)
{
	return __atomic_load_n(&retry.worker.tid, __ATOMIC_RELAXED) &&
	       own_thread_is_current(&retry.worker);
}

void retry_step_aside(void)
{
	bool must_join;

	if (!process_mark_is_set(&retry.has_thread))
		return;
	pthread_mutex_lock(&retry.lock);
	must_join = !__atomic_fetch_add(&retry.aside_depth, 1, __ATOMIC_SEQ_CST);
	pthread_mutex_unlock(&retry.lock);
	if (must_join)
		own_thread_join(&retry.keeper);
}

void retry_resume(void)
{
	if (!process_mark_is_set(&retry.has_thread))
		return;
	pthread_mutex_lock(&retry.lock);
	if (retry.aside_depth)
		__atomic_fetch_sub(&retry.aside_depth, 1, __ATOMIC_SEQ_CST);
	start_if_due();
	pthread_mutex_unlock(&retry.lock);
}

void retry_after_fork_in_child(void)
{
	if (retry.catch_up)
		retry = (__typeof__(retry)){.lock = PTHREAD_MUTEX_INITIALIZER};
}
