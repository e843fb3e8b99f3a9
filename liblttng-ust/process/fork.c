/* Following the process through fork(), and through changes of identity. */
#include <errno.h>
#include <pthread.h>

#include <lttng/ust-fork.h>

#include "common/base/process.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/control/listener/lifecycle.h"
#include "liblttng-ust/control/recorder.h"
#include "liblttng-ust/control/retry.h"
#include "liblttng-ust/events/statedump/libraries.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/process/fork.h"
#include "liblttng-ust/process/interpose.h"

/* A program may bracket a fork() that runs our handlers anyway. The outer pair counts. */
static __thread unsigned char fork_depth;

static const struct fork_guard *probes;
static const struct fork_guard *taken; /* under the tracer's lock */

void lttng_ust_private_guard_forks(const struct fork_guard *guard)
{
	__atomic_store_n(&probes, guard, __ATOMIC_RELEASE);
}

/* Takes the locks in their order: the probes', the tracer's, the libraries'. */
static void before(void)
{
	OWN_WORK;
	const struct fork_guard *guard = __atomic_load_n(&probes, __ATOMIC_ACQUIRE);

	if (fork_depth++)
		return;
	if (guard)
		guard->take();
	lttng_ust_lock();
	taken = guard;
	libraries_before_fork();
}

static void unlock(void)
{
	const struct fork_guard *guard = taken;

	lttng_ust_unlock();
	if (guard)
		guard->drop();
}

static void in_parent(void)
{
	OWN_WORK;

	if (fork_depth && !--fork_depth) {
		libraries_after_fork_in_parent();
		unlock();
	}
}

static void in_child(void)
{
	OWN_WORK;
	int saved_errno = errno;

	thread_invalidate_all();
	if (fork_depth && !--fork_depth) {
		/* After fork() itself, liblttng-ust-common has done this. */
		if (lttng_ust_private_skipped_fork_handlers())
			lttng_ust_urcu_after_fork_child();
		libraries_after_fork_in_child();
		unlock();
		recorders_after_fork_in_child();
		listener_after_fork_in_child();
	}
	errno = saved_errno;
}

void fork_init(void)
{
	pthread_atfork(before, in_parent, in_child);
}

void lttng_ust_before_fork(sigset_t *mask)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, mask);
	before();
}

void lttng_ust_after_fork_parent(sigset_t *mask)
{
	in_parent();
	pthread_sigmask(SIG_SETMASK, mask, NULL);
}

void lttng_ust_after_fork_child(sigset_t *mask)
{
	in_child();
	pthread_sigmask(SIG_SETMASK, mask, NULL);
}

/* A vfork() child has no threads to ask aside, and must leave its parent's alone. */
bool lttng_ust_private_step_aside(void)
{
	int saved_errno = errno;

	if (this_thread.shared_vm_depth)
		return false;
	retry_step_aside();
	listener_step_aside();
	errno = saved_errno;
	return true;
}

void lttng_ust_private_resume(void)
{
	int saved_errno = errno;

	retry_resume();
	listener_resume();
	errno = saved_errno;
}

void lttng_ust_private_await_registration(void)
{
	int saved_errno = errno;

	listener_await_registration();
	errno = saved_errno;
}

#define DEFINE_INVALIDATOR(name) \
	void name(void) \
	{ \
		thread_invalidate_all(); \
	}

EXPORT void lttng_ust_context_procname_reset(void);

DEFINE_INVALIDATOR(lttng_ust_private_identity_changed)
DEFINE_INVALIDATOR(lttng_ust_context_procname_reset)
DEFINE_INVALIDATOR(lttng_ust_after_unshare)
DEFINE_INVALIDATOR(lttng_ust_after_setns)
DEFINE_INVALIDATOR(lttng_ust_after_setuid)
DEFINE_INVALIDATOR(lttng_ust_after_seteuid)
DEFINE_INVALIDATOR(lttng_ust_after_setreuid)
DEFINE_INVALIDATOR(lttng_ust_after_setresuid)
DEFINE_INVALIDATOR(lttng_ust_after_setgid)
DEFINE_INVALIDATOR(lttng_ust_after_setegid)
DEFINE_INVALIDATOR(lttng_ust_after_setregid)
DEFINE_INVALIDATOR(lttng_ust_after_setresgid)
