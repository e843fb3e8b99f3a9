/* Following the process through fork(), and through changes of identity. */
#include <errno.h>
#include <pthread.h>

#include <lttng/ust-fork.h>

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/control/control.h"
#include "liblttng-ust/init.h"
#include "liblttng-ust/thread.h"

/* A program may bracket a fork() that runs our handlers anyway. The outer pair counts. */
static __thread unsigned char fork_depth;

static void before(void)
{
	OWN_WORK;

	if (!fork_depth++)
		lttng_ust_lock();
}

static void in_parent(void)
{
	OWN_WORK;

	if (fork_depth && !--fork_depth)
		lttng_ust_unlock();
}

static void in_child(void)
{
	OWN_WORK;
	int saved_errno = errno;

	thread_invalidate_all();
	if (fork_depth && !--fork_depth) {
		lttng_ust_urcu_after_fork_child();
		lttng_ust_unlock();
		control_after_fork_in_child();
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

#define DEFINE_INVALIDATOR(name) \
	void name(void) \
	{ \
		thread_invalidate_all(); \
	}

EXPORT void lttng_ust_context_procname_reset(void);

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
