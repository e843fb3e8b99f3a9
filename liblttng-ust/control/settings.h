/* What the environment said at start-up. */
#ifndef LIBLTTNG_UST_CONTROL_SETTINGS_H
#define LIBLTTNG_UST_CONTROL_SETTINGS_H

#include <stdbool.h>

#include <lttng/ust-ctl-daemon.h>

#define DEFAULT_REGISTER_TIMEOUT_MS 3000

/* The size of a socket's address. */
#define SETTINGS_ADDRESS_BYTES 108

struct settings {
	int register_timeout_ms; /* or WIRE_FOREVER */
	bool allow_blocking;
	bool without_listener;
	bool debug;
	bool under_valgrind;
	/* Each is empty if there is none. */
	char user_socket[SETTINGS_ADDRESS_BYTES];
	char recorder_addresses[3 * SETTINGS_ADDRESS_BYTES];
	char recorder_token[LTTNG_UST_CTL_TOKEN_LENGTH + 1];
};

extern struct settings settings;

void settings_read(void);

#endif
