/*
 * The word of shared memory in which a session daemon says that it runs. It stores 1 there when
 * it starts and 0 when it ends, and wakes those who wait. After a kill the 1 remains.
 */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_BEACON_H
#define LIBLTTNG_UST_CONTROL_LISTENER_BEACON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "liblttng-ust/control/listener/endpoint.h"

struct beacon {
	int fd;
	/* Only the kernel reads through it: we would get SIGBUS if /dev/shm is full. */
	const uint32_t *word;
	uint32_t value;
	bool is_usable;
	bool was_woken;
};

/* Creates the object if need be. After fork(), and in a new descriptor table, open it again. */
void beacon_open(struct beacon *beacon, const struct beacon_place *place);

/* Reads `value`. Returns whether a daemon may have started since the last call. */
bool beacon_poll(struct beacon *beacon);

/*
 * Sleeps until the bell rings, a usable beacon is woken or differs from its `value`, or the time
 * is up. A negative timeout is none.
 */
void beacons_wait(struct beacon *beacons, size_t count, int timeout_ms);

#endif
