#include "liblttng-ust-common/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-getcpu.h>

#include "common/base/log.h"
#include "liblttng-ust-common/internal.h"

static void (*watcher)(void);
static getcpu_function getcpu_override;

int plugin_load(const char *variable, const char *entry)
{
	const char *path = secure_getenv(variable);
	void (*init)(void);
	void *plugin;

	if (!path || !*path)
		return 0;
	plugin = dlopen(path, RTLD_NOW);
	if (!plugin) {
		lttng_ust_log_error("cannot load the plugin in %s: %s", variable, dlerror());
		return -ENOENT;
	}
	init = (void (*)(void))dlsym(plugin, entry);
	if (!init) {
		dlerror();
		/* Its constructor may have done the work. The caller can tell. */
		lttng_ust_log_debug("plugin %s has no function %s", path, entry);
		return 1;
	}
	init();
	return 1;
}

void plugin_announce(void)
{
	void (*changed)(void) = __atomic_load_n(&watcher, __ATOMIC_ACQUIRE);

	if (changed)
		changed();
}

void lttng_ust_plugins_watch(void (*changed)(void))
{
	if (plugin_load("LTTNG_UST_GETCPU_PLUGIN", "lttng_ust_getcpu_plugin_init") > 0 &&
	    !lttng_ust_getcpu_function())
		lttng_ust_log_error("the plugin in LTTNG_UST_GETCPU_PLUGIN set no function: its "
				    "lttng_ust_getcpu_plugin_init() must call "
				    "lttng_ust_getcpu_override()");
	__atomic_store_n(&watcher, changed, __ATOMIC_RELEASE);
}

int lttng_ust_getcpu_override(int (*current_cpu)(void))
{
	__atomic_store_n(&getcpu_override, current_cpu, __ATOMIC_RELEASE);
	plugin_announce();
	return 0;
}

getcpu_function lttng_ust_getcpu_function(void)
{
	return __atomic_load_n(&getcpu_override, __ATOMIC_ACQUIRE);
}
