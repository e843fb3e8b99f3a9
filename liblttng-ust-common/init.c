/* The constructor of liblttng-ust-common. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

#include <lttng/ust-common.h>

#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-common/rcu.h"

static void in_child(void)
{
	lttng_ust_urcu_after_fork_child();
	lttng_ust_unlock();
}

__attribute__((constructor)) void lttng_ust_common_ctor(void)
{
	static bool started;
	int saved_errno = errno;

	if (__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		return;
	log_init();
	rcu_init();
	pthread_atfork(lttng_ust_lock, lttng_ust_unlock, in_child);
	errno = saved_errno;
}

void lttng_ust_common_alloc_tls(void)
{
}
