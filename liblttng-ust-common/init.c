/* The constructor of liblttng-ust-common. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

#include <lttng/ust-common.h>

#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/locals.h"
#include "liblttng-ust-common/lock.h"

static void in_parent(void)
{
	lttng_ust_private_fork_end_in_parent();
}

static void in_child(void)
{
	const bool was_own = lttng_ust_private_is_own_work;

	lttng_ust_private_is_own_work = true;
	lttng_ust_private_fork_end_in_child();
	lttng_ust_private_is_own_work = was_own;
}

__attribute__((constructor)) void lttng_ust_common_ctor(void)
{
	static bool started;
	int saved_errno = errno;

	if (__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		return;
	log_init();
	rcu_init();
	pthread_atfork(lttng_ust_private_fork_begin, in_parent, in_child);
	errno = saved_errno;
}

void lttng_ust_common_alloc_tls(void)
{
}
