/*
 * The connections that agents hold open while they record. An agent leaves when it reads the end of
 * its connection, so also when the recorder is killed, and closes it when it has left.
 */
#ifndef CLI_ATTACH_HOLDS_H
#define CLI_ATTACH_HOLDS_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

struct holds {
	int arrivals[2];    /* a pipe from the threads that take connections */
	struct pollfd *fds; /* the caller's descriptor, that pipe, and then one for each agent */
	pid_t *pids;        /* in the same places */
	size_t count;
};

bool holds_init(struct holds *holds);

/* From any thread. It keeps a copy of the socket. */
void holds_add(const struct holds *holds, int sock, pid_t pid);

/* Notes which agents have come and gone. True if `fd`, which may be -1, can be read. */
bool holds_poll(struct holds *holds, int fd, int timeout_ms);

size_t holds_count(const struct holds *holds);
bool holds_have(const struct holds *holds, pid_t pid);

/* Asks every agent to leave. */
void holds_release(const struct holds *holds);

#endif
