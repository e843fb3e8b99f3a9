#include "liblttng-ust-common/lock.h"

#include <pthread.h>
#include <signal.h>

#include <lttng/ust-cancelstate.h>

#include "liblttng-ust-common/internal.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sigset_t holder_mask;
static __thread unsigned short lock_depth, cancel_depth;
static __thread int cancel_state;

int lttng_ust_cancelstate_disable_push(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	if (!cancel_depth++)
		cancel_state = state;
	return 0;
}

int lttng_ust_cancelstate_disable_pop(void)
{
	int state = cancel_state;

	if (!cancel_depth)
		return -1;
	if (!--cancel_depth)
		pthread_setcancelstate(state, NULL);
	return 0;
}

void lttng_ust_lock(void)
{
	sigset_t all, mask;

	if (lock_depth) {
		lock_depth++;
		return;
	}
	sigfillset(&all);
	/* A sandbox may answer a system call from its SIGSYS handler. */
	sigdelset(&all, SIGSYS);
	pthread_sigmask(SIG_BLOCK, &all, &mask);
	lttng_ust_cancelstate_disable_push();
	pthread_mutex_lock(&mutex);
	lock_depth = 1;
	holder_mask = mask;
}

void lttng_ust_unlock(void)
{
	sigset_t mask;

	if (--lock_depth)
		return;
	mask = holder_mask;
	pthread_mutex_unlock(&mutex);
	lttng_ust_cancelstate_disable_pop();
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/*
 * Takes a lock that is held, in a child that ran no fork handlers, for one whose holder stayed in
 * the parent. The holder could be a thread that the child started, but that is the rarer harm.
 */
bool lttng_ust_lock_is_orphaned(void)
{
	if (lock_depth || !lttng_ust_private_skipped_fork_handlers())
		return false;
	if (pthread_mutex_trylock(&mutex))
		return true;
	pthread_mutex_unlock(&mutex);
	return false;
}
