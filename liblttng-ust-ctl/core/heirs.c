#include "liblttng-ust-ctl/core/heirs.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/wire/socket.h"

#define PATIENCE_MS 4000
#define GLANCE_US 5000
#define STACK_SIZE (256 << 10)

struct heirs {
	pid_t ancestor;
	int ring_fd; /* not the open file that holds the lock */
	int channel_fd;
};

struct heirs *heirs_create(int sock, int ring_fd, int *fd)
{
	struct heirs *heirs = malloc(sizeof(*heirs));
	struct ucred peer = {0};
	char path[32];

	if (!heirs)
		return NULL;
	getsockopt(sock, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof(peer)});
	*heirs = (struct heirs){peer.pid, fcntl(ring_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), -1};
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ring_fd);
	*fd = open(path, O_RDWR | O_CLOEXEC);
	if (heirs->ring_fd >= 0 && *fd >= 0 && !flock(*fd, LOCK_SH | LOCK_NB))
		return heirs;
	wire_close(fd);
	heirs_destroy(heirs);
	return NULL;
}

void heirs_destroy(struct heirs *heirs)
{
	if (!heirs)
		return;
	wire_close(&heirs->ring_fd);
	wire_close(&heirs->channel_fd);
	free(heirs);
}

static bool any_left(const struct heirs *heirs)
{
	return flock(heirs->ring_fd, LOCK_EX | LOCK_NB);
}

/* The wait has a limit, since `lttng destroy` waits for it in turn. */
static void *outwait(void *argument)
{
	struct heirs *heirs = argument;
	const int64_t deadline_ms = monotonic_ms() + PATIENCE_MS;

	while (any_left(heirs) && monotonic_ms() < deadline_ms)
		usleep(GLANCE_US);
	if (any_left(heirs))
		lttng_ust_log_error(
			"the per-process buffers of process %d are closed, but it or a child of it "
			"still has them and has not registered anew, so its further events are not "
			"recorded. Per-user buffers would keep them",
			heirs->ancestor);
	heirs_destroy(heirs);
	return NULL;
}

void heirs_await(struct heirs *heirs, int channel_fd)
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all, saved;

	heirs->channel_fd = channel_fd;
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &saved);
	if (!any_left(heirs) || pthread_create(&thread, &attributes, outwait, heirs))
		heirs_destroy(heirs);
	pthread_sigmask(SIG_SETMASK, &saved, NULL);
	pthread_attr_destroy(&attributes);
}
