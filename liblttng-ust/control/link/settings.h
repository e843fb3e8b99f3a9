/* What the environment said at start-up. */
#ifndef LIBLTTNG_UST_CONTROL_LINK_SETTINGS_H
#define LIBLTTNG_UST_CONTROL_LINK_SETTINGS_H

#include <stdbool.h>

#include "common/wire/messages.h"

#define DEFAULT_REGISTER_TIMEOUT_MS 3000

/* The size of a socket's address. */
#define SETTINGS_ADDRESS_BYTES 108
#define SETTINGS_FOLDER_BYTES (SETTINGS_ADDRESS_BYTES - (sizeof("/lttng-ust-sock-8") - 1))

struct settings {
	int register_timeout_ms; /* or WIRE_FOREVER */
	bool allow_blocking;
	bool populates_buffers;
	bool without_listener;
	bool debug;
	bool under_valgrind;
	/* Of a daemon's socket, or empty: the user's daemon, or the only one that may be tried. */
	char daemon_folder[SETTINGS_FOLDER_BYTES];
	bool has_one_daemon;
};

extern struct settings settings;

void settings_read(void);

#endif
