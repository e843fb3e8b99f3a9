/*
 * How a process that was given an environment of its own still finds its recorder: it looks among
 * its ancestors. Each recorder listens at an address that follows from its identity.
 */
#ifndef COMMON_WIRE_DISCOVERY_H
#define COMMON_WIRE_DISCOVERY_H

#include <inttypes.h>
#include <stdio.h>

#include "common/base/ancestry.h"

/* It exists while any recorder runs. At other times a process is spared the search. */
#define DISCOVERY_SIGN "/dev/shm/lttng-ust-recording"

#define DISCOVERY_PROCESS_NAME "lttng-ust"

/* Shown in place of the token. The recorder then wants proof of descent from /proc. */
#define DISCOVERY_NO_TOKEN "--------------------------------"

/* A new network namespace hides the first kind of socket, and a new /dev/shm the second. */
#define DISCOVERY_ABSTRACT_PREFIX "@lttng-ust-record-"
#define DISCOVERY_PATH_PREFIX "/dev/shm/lttng-ust-recorder-"

struct discovery_address {
	char text[64];
};

static inline struct discovery_address discovery_address_of(const char *prefix,
							    const struct ancestry *recorder)
{
	struct discovery_address address;

	snprintf(address.text, sizeof(address.text), "%s%d-%" PRIu64, prefix, recorder->pid,
		 recorder->start_ticks);
	return address;
}

#endif
