/* Recording processes that already run. Each gets an agent, a thread that holds a connection to us.
 */
#ifndef CLI_ATTACH_ATTACH_H
#define CLI_ATTACH_ATTACH_H

#include "cli/record/server.h"

struct attach;

enum attach_news {
	ATTACH_NO_NEWS,
	ATTACH_SIGUSR1,
	ATTACH_SUSPEND,
	ATTACH_OVER, /* a signal, the duration, or the end of every process */
};

/*
 * Looks at the processes that the options name, and changes nothing in them. `signal_fd` gives the
 * recorder's signals. On failure it says why and returns NULL. There can be only one.
 */
struct attach *attach_create(const struct options *options, int signal_fd);

bool attach_admits(const struct ucred *peer);

/* Returns once all are being recorded. On failure it says why, and has detached again. */
bool attach_start(struct attach *attach, struct service *service, const char *addresses);

enum attach_news attach_wait(struct attach *attach, int timeout_ms);

/* Tells the agents to take everything out, and waits until they have. */
void attach_finish(struct attach *attach);

#endif
