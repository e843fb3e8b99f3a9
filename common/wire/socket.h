/*
 * Messages on stream sockets, within a deadline.
 *
 * Results are 0 or a negative errno: -EPIPE once the peer has closed, -EAGAIN past the deadline,
 * -EPROTO for nonsense. Nothing here raises SIGPIPE, reads ahead or is a cancellation point.
 */
#ifndef COMMON_WIRE_SOCKET_H
#define COMMON_WIRE_SOCKET_H

#include <poll.h>

#include "common/base/compiler.h"
#include "common/base/monotonic.h"
#include "common/wire/buffer.h"

#define WIRE_FOREVER (-1)
#define WIRE_SOCKET_TIMEOUT (-2) /* the socket's SO_RCVTIMEO or SO_SNDTIMEO */

/* One exchange on a socket. Its time runs from its first wait. */
struct wire_exchange {
	int fd;
	int timeout_ms;
	int64_t deadline_ms;
};

static inline struct wire_exchange wire_exchange_on(int fd, int timeout_ms)
{
	return (struct wire_exchange){.fd = fd, .timeout_ms = timeout_ms};
}

/* poll(2), with its errno negated. */
int wire_poll(struct pollfd *fds, size_t count, int timeout_ms);

/* Closes `*fd` unless it is negative, and sets it to -1. */
void wire_close(int *fd);

/* Makes both ends see the end of the connection, whoever else holds a descriptor. */
void wire_shutdown(int fd);

/* To a path, or to '@' and an abstract name. Returns a descriptor above 2, closed on exec. */
int wire_connect(const char *address, size_t length, int timeout_ms) MUST_CHECK;

int wire_send_bytes(struct wire_exchange *exchange, const void *bytes, size_t size) MUST_CHECK;
int wire_recv_bytes(struct wire_exchange *exchange, void *bytes, size_t size) MUST_CHECK;

/* The header gives the body's size. `passed_fd` is -1, or a descriptor to send along. */
int wire_send(struct wire_exchange *exchange, struct wire_header header, const void *body,
	      int passed_fd) MUST_CHECK;

/*
 * Replaces the contents of `body`. `*passed_fd` becomes -1 or a descriptor above 2, also on
 * failure. Descriptors are dropped if it is NULL.
 */
int wire_recv(struct wire_exchange *exchange, struct wire_header *header, struct buffer *body,
	      size_t max_body, int *passed_fd) MUST_CHECK;

/* Waits until there is something to receive, or the end of the connection. */
int wire_await(struct wire_exchange *exchange) MUST_CHECK;

/* Whether a whole header is waiting. It is copied, and stays to be received. */
bool wire_peek(int fd, struct wire_header *header);

#endif
