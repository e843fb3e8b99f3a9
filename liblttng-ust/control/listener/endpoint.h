/* Where session daemons listen, and where they announce themselves. */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_ENDPOINT_H
#define LIBLTTNG_UST_CONTROL_LISTENER_ENDPOINT_H

#include "liblttng-ust/control/link/settings.h"

/* LTTng-tools 2.15 renamed both, so each kind of daemon has two endpoints. */
enum daemon_idx {
	DAEMON_ROOT,
	DAEMON_USER, /* or the one that LTTNG_UST_APP_PATH names */
	DAEMON_ROOT_2_15,
	DAEMON_USER_2_15,
	DAEMON_COUNT,
};

struct beacon_place {
	char path[SETTINGS_ADDRESS_BYTES + 1];
	unsigned int mode; /* for whoever creates it */
	bool must_be_ours;
};

/* Leaves the path empty if there is none. */
void endpoint_socket(enum daemon_idx idx, char path[SETTINGS_ADDRESS_BYTES]);

/* False if there is none. It depends on the user that the process now is. */
bool endpoint_beacon(enum daemon_idx idx, struct beacon_place *place);

#endif
