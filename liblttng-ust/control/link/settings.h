/* What the environment said at start-up. */
#ifndef LIBLTTNG_UST_CONTROL_LINK_SETTINGS_H
#define LIBLTTNG_UST_CONTROL_LINK_SETTINGS_H

#include <stdbool.h>

#include "common/wire/messages.h"

#define DEFAULT_REGISTER_TIMEOUT_MS 3000

#define DAEMON_SOCKET_NAME "lttng-ust-sock-8"
#define DAEMON_BEACON_NAME "lttng-ust-wait-8"

/* The size of a socket's address. */
#define SETTINGS_ADDRESS_BYTES 108

struct settings {
	int register_timeout_ms; /* or WIRE_FOREVER */
	bool allow_blocking;
	bool without_listener;
	bool debug;
	bool under_valgrind;
	char user_socket[SETTINGS_ADDRESS_BYTES]; /* empty if there is none */
};

extern struct settings settings;

void settings_read(void);

#endif
