/* Starting the tracer: in its constructor, or sooner if a provider comes first. */
#include <errno.h>

#include <lttng/ust-common.h>

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/control/listener/lifecycle.h"
#include "liblttng-ust/control/recorder.h"
#include "liblttng-ust/emit/stage.h"
#include "liblttng-ust/events/compat/provider.h"
#include "liblttng-ust/events/marker/module.h"
#include "liblttng-ust/events/statedump/statedump.h"
#include "liblttng-ust/own/agent.h"
#include "liblttng-ust/own/thread.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/process/fork.h"
#include "liblttng-ust/process/interpose.h"
#include "liblttng-ust/process/rebind.h"
#include "liblttng-ust/session/route.h"

/* Programs look for this symbol to learn that a tracer is present. */
EXPORT int lttng_ust_loaded __attribute__((weak)) = 1;

/* The probe library's, if loaded. It patches best before a listener thread exists. */
extern EXPORT void lttng_ust_probes_start(void) __attribute__((weak));

/* Routes hold the getcpu function, and each channel's clock if this process has it. */
static void on_plugin(void)
{
	lttng_ust_lock();
	routes_update(0);
	lttng_ust_unlock();
	lttng_ust_rcu_collect();
}

static void on_events_added(void)
{
	recorders_events_added();
	listener_events_added();
}

/* An attach leaves nothing behind, so this waits until the program itself wants a tracer. */
static bool has_put_off_settling; /* atomic */

static void settle_if_put_off(void)
{
	const int saved_errno = errno;

	if (__atomic_exchange_n(&has_put_off_settling, false, __ATOMIC_RELAXED)) {
		rebind_wrappers();
		if (!recorders_start())
			listener_start();
	}
	errno = saved_errno;
}

__attribute__((constructor)) static void tracer_start(void)
{
	static bool started;
	OWN_WORK;
	int saved_errno = errno;
	bool has_recorder, is_attached;

	if (__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		return;
	is_attached = agent_is_loading_us();
	lttng_ust_common_ctor();
	thread_init();
	contexts_init();
	stage_init();
	interpose_init();
	if (!is_attached)
		rebind_wrappers();
	settings_read();
	/*
	 * In a child, the allocator's fork handler must run before ours, which starts a listener.
	 * jemalloc registers its own at its first call, and this makes that call.
	 */
	statedump_init();
	fork_init();
	lttng_ust_clock_source();
	lttng_ust_plugins_watch(on_plugin);
	registry_watch(on_events_added);
	own_threads_init();
	recorders_init();
	has_recorder = is_attached || recorders_start();
	if (lttng_ust_probes_start)
		lttng_ust_probes_start();
	markers_discover();
	if (!has_recorder)
		listener_start();
	__atomic_store_n(&has_put_off_settling, is_attached, __ATOMIC_RELAXED);
	errno = saved_errno;
}

/* An object that does not name us as a dependency may be initialised before we are. */
static void start_unless_ours(const void *provider)
{
	OWN_WORK;

	if (lttng_ust_home_of(provider).object != lttng_ust_home_of(on_plugin).object)
		tracer_start();
	if (!was_own)
		settle_if_put_off();
}

int lttng_ust_provider_register(struct lttng_ust_provider *provider)
{
	start_unless_ours(provider);
	return registry_add(provider, NULL);
}

struct lttng_ust_registered_probe *
lttng_ust_probe_register(const struct lttng_ust_probe_desc *provider)
{
	start_unless_ours(provider);
	return compat_register(provider);
}
