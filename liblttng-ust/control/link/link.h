/* One daemon's hold on this process: its connection, and what it has built here. */
#ifndef LIBLTTNG_UST_CONTROL_LINK_LINK_H
#define LIBLTTNG_UST_CONTROL_LINK_LINK_H

#include "common/base/table.h"
#include "common/wire/socket.h"
#include "liblttng-ust/session/session.h"

/* One thread at a time uses a link. */
struct link {
	int command_fd, request_fd;
	bool is_private; /* one socket carries the commands, then the requests */
	bool may_block;

	struct owner *owner;  /* between link_open() and link_close() */
	struct table objects; /* changed under the tracer's lock, so that a child can free them */
	struct notifier_sink *sinks;
	uint32_t serial;    /* of the last request */
	bool is_registered; /* the daemon has sent its initial commands */
	bool is_broken;     /* a request failed in a way that spoils the connection */
	bool wants_names;
	bool wants_problems;
	bool serves_probes;

	/* What full maps have no room for. See ask_key() in listener/declare.c. */
	struct table refused_keys; /* only hashes; changed under the tracer's lock */
	int32_t full_map;
};

/* Connects and says hello. Only recorders take a token. Returns a descriptor or a negative errno.
 */
int link_connect(const char *address, size_t length, enum wire_role role, const char *token,
		 int timeout_ms) MUST_CHECK;

/* Makes ready for commands. What an earlier connection built records until they are done. */
int link_open(struct link *link, const struct owner_ops *ops) MUST_CHECK;

/* Forgets the daemon's handles. What it built goes on recording. Also valid after fork(). */
void link_close(struct link *link);

/* After link_close(): destroys what the daemon built. */
void link_abandon(struct link *link);

/* Once a connection has got through its initial commands. */
void link_forget_refused_keys(struct link *link);

/* Receives, runs and answers one command. After a failure the connection is of no use. */
int link_serve(struct link *link, int timeout_ms) MUST_CHECK;

#endif
