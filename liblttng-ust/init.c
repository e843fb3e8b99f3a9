#include "liblttng-ust/init.h"

#include <errno.h>

#include <lttng/ust-common.h>

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/control.h"
#include "liblttng-ust/route.h"
#include "liblttng-ust/stage.h"
#include "liblttng-ust/statedump/statedump.h"
#include "liblttng-ust/thread.h"

/* Programs look for this symbol to learn that a tracer is present. */
EXPORT int lttng_ust_loaded __attribute__((weak)) = 1;

/* The probe library's, if loaded. It patches best before a listener thread exists. */
extern EXPORT void lttng_ust_probes_start(void) __attribute__((weak));

/* Routes hold the clock and the getcpu function, and whether the clock is the channel's. */
static void on_plugin(void)
{
	lttng_ust_lock();
	routes_update(0);
	lttng_ust_unlock();
	lttng_ust_rcu_collect();
}

__attribute__((constructor)) void tracer_start(void)
{
	static bool started;
	OWN_WORK;
	int saved_errno = errno;

	if (__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		return;
	lttng_ust_common_ctor();
	thread_init();
	stage_init();
	interpose_init();
	/*
	 * In a child, its fork handler must run before the one that starts a listener. So must the
	 * allocator's, which jemalloc registers at its first call: this makes that call.
	 */
	statedump_init();
	fork_init();
	lttng_ust_clock_source();
	lttng_ust_plugins_watch(on_plugin);
	if (lttng_ust_probes_start)
		lttng_ust_probes_start();
	control_start();
	errno = saved_errno;
}
