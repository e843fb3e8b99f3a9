#include "liblttng-ust/control/link/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/process.h"
#include "common/wire/socket.h"

struct settings settings;

static int read_timeout(void)
{
	const char *text = secure_getenv("LTTNG_UST_REGISTER_TIMEOUT");
	char *end;
	long value;

	if (!text || !*text)
		return DEFAULT_REGISTER_TIMEOUT_MS;
	value = strtol(text, &end, 10);
	if (*end || value < -1) {
		lttng_ust_log_error("LTTNG_UST_REGISTER_TIMEOUT is '%s', not milliseconds or -1: "
				    "using %d",
				    text, DEFAULT_REGISTER_TIMEOUT_MS);
		return DEFAULT_REGISTER_TIMEOUT_MS;
	}
	return value == -1 || value > INT_MAX ? WIRE_FOREVER : (int)value;
}

static bool read_populate_policy(void)
{
	const char *policy = secure_getenv("LTTNG_UST_MAP_POPULATE_POLICY") ?: "";
	const bool populates = !strcmp(policy, "cpu_possible");

	if (!populates && *policy && strcmp(policy, "none") != 0)
		lttng_ust_log_error("LTTNG_UST_MAP_POPULATE_POLICY is '%s', not cpu_possible or "
				    "none: using none",
				    policy);
	return populates;
}

static bool set_daemon_folder(const char *path, size_t length, const char *suffix)
{
	if (length + strlen(suffix) >= sizeof(settings.daemon_folder))
		return false;
	stpcpy(mempcpy(settings.daemon_folder, path, length), suffix);
	return true;
}

static void read_daemon_folder(void)
{
	const char *paths = secure_getenv("LTTNG_UST_APP_PATH");
	const char *home = secure_getenv("LTTNG_HOME") ?: secure_getenv("HOME");

	settings.has_one_daemon = paths && *paths;
	if (settings.has_one_daemon) {
		if (!set_daemon_folder(paths, strcspn(paths, ":"), ""))
			lttng_ust_log_error("LTTNG_UST_APP_PATH is too long for a socket's "
					    "address, so this process runs untraced");
	} else if (home && !set_daemon_folder(home, strlen(home), "/.lttng")) {
		lttng_ust_log_debug("%s/.lttng is too long for a socket's address", home);
	}
}

void settings_read(void)
{
	settings.register_timeout_ms = read_timeout();
	settings.populates_buffers = read_populate_policy();
	settings.allow_blocking = secure_getenv("LTTNG_UST_ALLOW_BLOCKING") != NULL;
	settings.without_listener = secure_getenv("LTTNG_UST_WITHOUT_LISTENER") != NULL;
	settings.debug = secure_getenv("LTTNG_UST_DEBUG") != NULL;
	settings.under_valgrind = lttng_ust_private_is_under_valgrind();
	read_daemon_folder();
}
