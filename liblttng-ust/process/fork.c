/* Following the process through fork(), and through changes of identity. */
#include <errno.h>
#include <pthread.h>

#include <lttng/ust-fork.h>

#include "common/base/landmark.h"
#include "common/base/sandbox.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/context/remembered.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/control/listener/lifecycle.h"
#include "liblttng-ust/control/recorder.h"
#include "liblttng-ust/control/retry.h"
#include "liblttng-ust/events/statedump/libraries.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/process/fork.h"
#include "liblttng-ust/process/interpose.h"

/* A child starts in the time namespace that its parent has prepared. */
static struct landmark before_fork;

/* A program may bracket a fork() that runs our handlers anyway. The outer pair counts. */
static void before(void)
{
	OWN_WORK;

	/* The child could not ask for its name. */
	if (lttng_ust_private_is_sandboxed())
		thread_ensure();
	lttng_ust_private_fork_begin();
	before_fork = lttng_ust_private_landmark_before_move();
}

static void in_parent(void)
{
	OWN_WORK;

	lttng_ust_private_fork_end_in_parent();
}

static void in_child(void)
{
	OWN_WORK;
	int saved_errno = errno;

	lttng_ust_private_landmark_follow(before_fork);
	remember_in_child();
	thread_invalidate_all();
	if (lttng_ust_private_fork_end_in_child()) {
		libraries_after_fork_in_child();
		recorders_after_fork_in_child();
		naming_tell_if_main();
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

void lttng_ust_private_identity_changed(void)
{
	if (lttng_ust_private_is_sandboxed())
		remember_all();
	thread_invalidate_all();
}

void lttng_ust_private_thread_named(pid_t tid, const char *name)
{
	OWN_WORK;

	remember_name(tid, name);
	thread_invalidate_all();
	naming_tell_if_main();
}

#define DEFINE_INVALIDATOR(name) \
	void name(void) \
	{ \
		lttng_ust_private_identity_changed(); \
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
