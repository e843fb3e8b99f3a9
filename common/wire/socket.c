/*
 * System calls are made directly. The listener's descriptors are in a table of its own, where
 * sanitizers and preloaded wrappers would take their numbers for the application's.
 */
#include "common/wire/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* Its padding has room for a second descriptor. The kernel drops any more. */
union passed_rights {
	struct cmsghdr header;
	unsigned char bytes[CMSG_SPACE(sizeof(int))];
};

int wire_poll(struct pollfd *fds, size_t count, int timeout_ms)
{
	struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L};
	const long ready =
		syscall(SYS_ppoll, fds, count, timeout_ms < 0 ? NULL : &timeout, NULL, (size_t)0);

	return ready < 0 ? -errno : (int)ready;
}

void wire_close(int *fd)
{
	const int old = *fd;

	*fd = -1;
	if (old >= 0)
		syscall(SYS_close, old);
}

void wire_shutdown(int fd)
{
	syscall(SYS_shutdown, fd, SHUT_RDWR);
}

/* A program that has closed a standard stream must not find it open again. */
static int above_standard(int fd)
{
	int moved;

	if (fd > STDERR_FILENO)
		return fd;
	moved = (int)syscall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1L);
	if (moved < 0)
		moved = -errno;
	wire_close(&fd);
	return moved;
}

static int connect_within(int fd, const struct sockaddr_un *address, size_t size, int timeout_ms)
{
	const int64_t deadline_ms = monotonic_ms() + timeout_ms;

	for (int64_t left_ms = timeout_ms; left_ms > 0 || timeout_ms < 0;) {
		/* Only a full backlog makes the call wait, and only this option bounds that. */
		const struct timeval limit = {left_ms / 1000, left_ms % 1000 * 1000};

		if (timeout_ms >= 0)
			syscall(SYS_setsockopt, fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
		if (!syscall(SYS_connect, fd, address, size))
			return 0;
		if (errno != EINTR)
			return -errno;
		left_ms = deadline_ms - monotonic_ms();
	}
	return -EAGAIN;
}

int wire_connect(const char *address, size_t length, int timeout_ms)
{
	struct sockaddr_un target = {.sun_family = AF_UNIX};
	int fd, result;

	if (!length || length >= sizeof(target.sun_path))
		return -ENAMETOOLONG;
	memcpy(target.sun_path, address, length);
	if (address[0] == '@')
		target.sun_path[0] = '\0';
	fd = (int)syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	fd = fd < 0 ? -errno : above_standard(fd);
	if (fd < 0)
		return fd;
	result = connect_within(fd, &target, offsetof(struct sockaddr_un, sun_path) + length,
				timeout_ms);
	if (result)
		wire_close(&fd);
	return result ? result : fd;
}

static int socket_timeout_ms(int fd, short events)
{
	struct timeval limit = {0};
	socklen_t size = sizeof(limit);

	getsockopt(fd, SOL_SOCKET, events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &limit, &size);
	if ((!limit.tv_sec && !limit.tv_usec) || limit.tv_sec >= INT_MAX / 1000)
		return WIRE_FOREVER;
	return (int)(limit.tv_sec * 1000 + (limit.tv_usec + 999) / 1000);
}

/* Follows a transfer that failed with `error`. Returns 0 if another try is in order. */
static int await(struct wire_exchange *exchange, short events, int error)
{
	struct pollfd watched = {.fd = exchange->fd, .events = events};
	int64_t left_ms = WIRE_FOREVER;
	int ready;

	if (error != EAGAIN && error != EINTR)
		return error == ECONNRESET || error == ENOTCONN ? -EPIPE : -error;
	if (exchange->timeout_ms == WIRE_SOCKET_TIMEOUT)
		exchange->timeout_ms = socket_timeout_ms(exchange->fd, events);
	if (exchange->timeout_ms != WIRE_FOREVER) {
		const int64_t now_ms = monotonic_ms();

		if (!exchange->deadline_ms)
			exchange->deadline_ms = now_ms + exchange->timeout_ms;
		left_ms = exchange->deadline_ms - now_ms;
		if (left_ms <= 0)
			return -EAGAIN;
	}
	ready = wire_poll(&watched, 1, (int)left_ms);
	return ready >= 0 || ready == -EINTR ? 0 : ready;
}

static void advance(struct msghdr *message, size_t bytes)
{
	while (message->msg_iovlen && bytes >= message->msg_iov->iov_len) {
		bytes -= message->msg_iov->iov_len;
		message->msg_iov++;
		message->msg_iovlen--;
	}
	if (bytes) {
		message->msg_iov->iov_base = (char *)message->msg_iov->iov_base + bytes;
		message->msg_iov->iov_len -= bytes;
	}
}

static int send_parts(struct wire_exchange *exchange, struct iovec *parts, size_t count,
		      int passed_fd)
{
	struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
	union passed_rights rights = {.bytes = {0}};
	int result = 0;

	if (passed_fd >= 0) {
		rights.header.cmsg_len = CMSG_LEN(sizeof(int));
		rights.header.cmsg_level = SOL_SOCKET;
		rights.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&rights.header), &passed_fd, sizeof(int));
		message.msg_control = &rights;
		message.msg_controllen = sizeof(rights);
	}
	while (message.msg_iovlen && !result) {
		const long sent =
			syscall(SYS_sendmsg, exchange->fd, &message, MSG_NOSIGNAL | MSG_DONTWAIT);

		if (sent < 0) {
			result = await(exchange, POLLOUT, errno);
			continue;
		}
		message.msg_control = NULL;
		message.msg_controllen = 0;
		advance(&message, sent);
	}
	return result;
}

int wire_send_bytes(struct wire_exchange *exchange, const void *bytes, size_t size)
{
	struct iovec part = {(void *)bytes, size};

	return send_parts(exchange, &part, 1, -1);
}

int wire_send(struct wire_exchange *exchange, struct wire_header header, const void *body,
	      int passed_fd)
{
	struct iovec parts[] = {{&header, sizeof(header)}, {(void *)body, header.size}};

	return send_parts(exchange, parts, ARRAY_SIZE(parts), passed_fd);
}

/* Keeps the first descriptor that arrives, and closes the others. */
static void take_rights(struct msghdr *message, int *passed_fd)
{
	const struct cmsghdr *header = CMSG_FIRSTHDR(message);

	if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
		return;
	for (size_t off = 0; CMSG_LEN(off + sizeof(int)) <= header->cmsg_len; off += sizeof(int)) {
		int fd;

		memcpy(&fd, CMSG_DATA(header) + off, sizeof(fd));
		if (*passed_fd >= 0) {
			wire_close(&fd);
		} else {
			fd = above_standard(fd);
			*passed_fd = fd < 0 ? -1 : fd;
		}
	}
}

static int recv_part(struct wire_exchange *exchange, void *bytes, size_t size, int *passed_fd)
{
	struct iovec part = {bytes, size};
	struct msghdr message = {.msg_iov = &part, .msg_iovlen = size > 0};
	union passed_rights rights = {.bytes = {0}};
	int result = 0;

	while (message.msg_iovlen && !result) {
		long got;

		message.msg_control = passed_fd ? &rights : NULL;
		message.msg_controllen = passed_fd ? sizeof(rights) : 0;
		got = syscall(SYS_recvmsg, exchange->fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
		if (got <= 0) {
			result = got ? await(exchange, POLLIN, errno) : -EPIPE;
			continue;
		}
		if (passed_fd)
			take_rights(&message, passed_fd);
		advance(&message, got);
	}
	return result;
}

int wire_recv_bytes(struct wire_exchange *exchange, void *bytes, size_t size)
{
	return recv_part(exchange, bytes, size, NULL);
}

int wire_recv(struct wire_exchange *exchange, struct wire_header *header, struct buffer *body,
	      size_t max_body, int *passed_fd)
{
	int result;

	*header = (struct wire_header){0};
	body->size = 0;
	body->failed = false;
	if (passed_fd)
		*passed_fd = -1;
	result = recv_part(exchange, header, sizeof(*header), passed_fd);
	if (result || !header->size)
		return result;
	if (header->size > max_body)
		return -EPROTO;
	if (!buffer_extend(body, header->size))
		return -ENOMEM;
	return wire_recv_bytes(exchange, body->data, header->size);
}

int wire_await(struct wire_exchange *exchange)
{
	struct pollfd watched = {.fd = exchange->fd, .events = POLLIN};
	int result = 0;

	while (!result && wire_poll(&watched, 1, 0) <= 0)
		result = await(exchange, POLLIN, EAGAIN);
	return result;
}

bool wire_peek(int fd, struct wire_header *header)
{
	return syscall(SYS_recvfrom, fd, header, sizeof(*header), MSG_PEEK | MSG_DONTWAIT, NULL,
		       NULL) == sizeof(*header);
}
