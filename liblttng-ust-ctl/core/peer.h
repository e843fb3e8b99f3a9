/* What must be remembered of a socket between two calls, which name only its descriptor. */
#ifndef LIBLTTNG_UST_CTL_CORE_PEER_H
#define LIBLTTNG_UST_CTL_CORE_PEER_H

#include "common/wire/buffer.h"

/*
 * lttng-sessiond reads every application's hello on one thread, and their requests on another.
 * An application that stops halfway through either holds up the others for this long at most.
 */
#define PEER_PATIENCE_MS 1000

struct known_enum {
	uint64_t key; /* wire_enum_key() */
	uint64_t id;
	int32_t session;
};

struct peer {
	/* The request being served. Its type is 0 once it is answered. */
	struct wire_header request;
	struct buffer body;
	uint64_t enum_key;
	/* What the daemon has accepted: the handles of channels, and the window's enums. */
	int32_t *channels;
	size_t channel_count;
	struct known_enum *enums;
	size_t enum_count;
	/* Entries since the last list was opened. */
	uint32_t listed;
	/* The handle of the newest notifier group. */
	int32_t group;
};

/* NULL for a negative descriptor, or without memory. One thread at a time may use the result. */
struct peer *peer_of(int sock);

/* The descriptor stands for a new connection. */
void peer_reset(int sock);

/* The socket's state, if the request that awaits an answer there is of this type. */
struct peer *peer_serving(int sock, enum wire_type type);

/* Answers that request. Does nothing if it was already refused. */
int peer_reply(int sock, enum wire_type type, int32_t answer, int result);

#endif
