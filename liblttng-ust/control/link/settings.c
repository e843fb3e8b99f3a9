#include "liblttng-ust/control/link/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/process.h"
#include "common/wire/socket.h"

#define USER_SOCKET "/.lttng/" DAEMON_SOCKET_NAME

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

static void read_user_socket(void)
{
	const char *home = secure_getenv("LTTNG_HOME");

	if (!home)
		home = secure_getenv("HOME");
	if (!home)
		return;
	if (strlen(home) + sizeof(USER_SOCKET) <= sizeof(settings.user_socket))
		stpcpy(stpcpy(settings.user_socket, home), USER_SOCKET);
	else
		lttng_ust_log_debug("%s" USER_SOCKET " is too long for a socket's address", home);
}

void settings_read(void)
{
	settings.register_timeout_ms = read_timeout();
	settings.allow_blocking = secure_getenv("LTTNG_UST_ALLOW_BLOCKING") != NULL;
	settings.without_listener = secure_getenv("LTTNG_UST_WITHOUT_LISTENER") != NULL;
	settings.debug = secure_getenv("LTTNG_UST_DEBUG") != NULL;
	settings.under_valgrind = lttng_ust_private_is_under_valgrind();
	read_user_socket();
}
