/* The recorder's sockets. Each connection gets a thread, so that none can hold up another. */
#ifndef CLI_RECORD_SERVER_H
#define CLI_RECORD_SERVER_H

#include <sys/socket.h>

#include "cli/record/client.h"

struct server;

/* Whether a process may connect. */
typedef bool admission(const struct ucred *peer);

/* Makes up the service's token. Prints the cause and returns NULL on failure. */
struct server *server_start(struct service *service, admission *admits);

/* Where it listens, as WIRE_ADDRESS_VARIABLE has it. */
const char *server_addresses(const struct server *server);

/* Ends every conversation, and frees the server. */
void server_stop(struct server *server);

#endif
