#include "liblttng-ust-common/lock.h"

#include <lttng/ust-cancelstate.h>

#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/locals.h"

static struct fork_lock lock = FORK_LOCK_INIT(50);
static sigset_t holder_mask;
static unsigned int holder_depth;

int lttng_ust_cancelstate_disable_push(void)
{
	int state;

	if (locals.cancel_depth == UINT8_MAX)
		return -1;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	if (!locals.cancel_depth++)
		locals.cancel_state = state;
	return 0;
}

int lttng_ust_cancelstate_disable_pop(void)
{
	int state = locals.cancel_state;

	if (!locals.cancel_depth)
		return -1;
	if (!--locals.cancel_depth)
		pthread_setcancelstate(state, NULL);
	return 0;
}

void signals_block(sigset_t *old_mask)
{
	sigset_t all;

	sigfillset(&all);
	/* A sandbox may answer a system call from its SIGSYS handler. */
	sigdelset(&all, SIGSYS);
	pthread_sigmask(SIG_BLOCK, &all, old_mask);
}

void lttng_ust_lock(void)
{
	sigset_t mask;

	if (fork_lock_is_mine(&lock)) {
		holder_depth++;
		return;
	}
	signals_block(&mask);
	lttng_ust_cancelstate_disable_push();
	lttng_ust_private_fork_lock_take(&lock);
	holder_depth = 1;
	holder_mask = mask;
}

void lttng_ust_unlock(void)
{
	sigset_t mask;

	if (--holder_depth)
		return;
	mask = holder_mask;
	lttng_ust_private_fork_lock_drop(&lock);
	lttng_ust_cancelstate_disable_pop();
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/*
 * In a child that ran no fork handlers, a lock that is held is taken for one whose holder stayed
 * in the parent. The holder could be a thread that the child started, but that is the rarer harm.
 */
bool lttng_ust_lock_is_orphaned(void)
{
	if (lock.is_torn)
		return true;
	if (fork_lock_is_mine(&lock) || !lttng_ust_private_skipped_fork_handlers())
		return false;
	if (pthread_mutex_trylock(&lock.mutex))
		return true;
	pthread_mutex_unlock(&lock.mutex);
	return false;
}
