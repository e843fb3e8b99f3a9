#include "cli/attach/holds.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/base/allocate.h"

enum {
	PLACE_CALLER,
	PLACE_ARRIVALS,
	PLACE_FIRST_AGENT
};

struct arrival {
	int sock;
	pid_t pid;
};

static void watch(struct holds *holds, int fd, pid_t pid)
{
	size_t count = holds->count;

	APPEND(holds->pids, count, pid);
	APPEND(holds->fds, holds->count, (struct pollfd){.fd = fd, .events = POLLIN});
}

bool holds_init(struct holds *holds)
{
	*holds = (struct holds){0};
	if (pipe2(holds->arrivals, O_CLOEXEC | O_NONBLOCK))
		return false;
	watch(holds, -1, 0);
	watch(holds, holds->arrivals[0], 0);
	return true;
}

void holds_add(const struct holds *holds, int sock, pid_t pid)
{
	const struct arrival arrival = {fcntl(sock, F_DUPFD_CLOEXEC, 0), pid};

	if (arrival.sock >= 0 && write(holds->arrivals[1], &arrival, sizeof(arrival)) < 0)
		close(arrival.sock);
}

bool holds_poll(struct holds *holds, int fd, int timeout_ms)
{
	struct arrival arrival;

	holds->fds[PLACE_CALLER].fd = fd;
	if (poll(holds->fds, holds->count, timeout_ms) <= 0)
		return false;
	for (size_t i = holds->count; i-- > PLACE_FIRST_AGENT;) {
		if (!holds->fds[i].revents)
			continue;
		close(holds->fds[i].fd);
		holds->count--;
		holds->fds[i] = holds->fds[holds->count];
		holds->pids[i] = holds->pids[holds->count];
	}
	while (read(holds->arrivals[0], &arrival, sizeof(arrival)) == sizeof(arrival))
		watch(holds, arrival.sock, arrival.pid);
	return holds->fds[PLACE_CALLER].revents;
}

size_t holds_count(const struct holds *holds)
{
	return holds->count - PLACE_FIRST_AGENT;
}

bool holds_have(const struct holds *holds, pid_t pid)
{
	for (size_t i = PLACE_FIRST_AGENT; i < holds->count; i++) {
		if (holds->pids[i] == pid)
			return true;
	}
	return false;
}

void holds_release(const struct holds *holds)
{
	for (size_t i = PLACE_FIRST_AGENT; i < holds->count; i++)
		shutdown(holds->fds[i].fd, SHUT_WR);
}
