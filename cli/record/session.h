/* A recording: the rings, the events declared so far, and the sockets that processes join at. */
#ifndef CLI_RECORD_SESSION_H
#define CLI_RECORD_SESSION_H

#include "cli/record/server.h"

struct session {
	struct service service;
	struct inventory inventory;
	struct server *server;
};

/* It knows nothing of how processes come to join. Prints the cause on failure. */
bool session_start(struct session *session, const struct options *options,
		   const struct trace_clock *clock, struct sink *sink, admission *admits);

/* Ends every conversation, and gives the sink all that is left. The service stays readable. */
struct totals session_finish(struct session *session);

#endif
