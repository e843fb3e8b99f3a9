/* What must be remembered of a socket between two calls, which name only its descriptor. */
#ifndef LIBLTTNG_UST_CTL_DAEMON_PEER_H
#define LIBLTTNG_UST_CTL_DAEMON_PEER_H

#include "common/wire/buffer.h"

/*
 * lttng-sessiond reads every application's hello on one thread, and their requests on another.
 * An application that stops halfway through either holds up the others for this long at most.
 */
#define PEER_PATIENCE_MS 1000

struct peer {
	/* The request being served. Its type is 0 once it is answered. */
	struct wire_header request;
	struct wire_buffer body;
	uint64_t enum_key;
	/* Arrays of what the daemon has accepted: int32_t handles, and the window's enums. */
	struct wire_buffer channels;
	struct wire_buffer enums;
	/* Entries since the last list was opened. */
	uint32_t listed;
};

/* NULL for a negative descriptor, or without memory. One thread at a time may use the result. */
struct peer *peer_of(int sock);

/* The descriptor stands for a new connection. */
void peer_reset(int sock);

#endif
