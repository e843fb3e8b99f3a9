/* The recorder's sockets. Each connection gets a thread, so that none can hold up another. */
#ifndef CLI_RECORD_SERVER_H
#define CLI_RECORD_SERVER_H

#include "cli/record/client.h"

struct server;

/*
 * Makes up the service's token, and puts it and the address in the environment.
 * Prints the cause and returns NULL on failure.
 */
struct server *server_start(struct service *service);

/* Ends every conversation, and frees the server. */
void server_stop(struct server *server);

#endif
