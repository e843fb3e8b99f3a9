/* kin WAY COUNT: emits COUNT numbered events, from relatives or from within namespaces. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/marker.h>

#include "tests/support/check.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

static void emit(int n)
{
	lttng_ust_marker(kin, event, "n %d", n);
}

/* Their deaths fall on each moment of a registration. */
static void have_brief_children(int count)
{
	for (int n = 0; n < count; n++) {
		if (!fork()) {
			usleep(4000 + n * 250);
			emit(n);
			_exit(0);
		}
		wait(NULL);
	}
}

/* Each generation emits once its parent has gone. */
static void leave_orphans(int count)
{
	for (int n = 0; n < count; n++) {
		const pid_t parent = getpid();

		if (fork())
			_exit(0);
		while (getppid() == parent)
			usleep(100);
		usleep(n * 500);
		emit(n);
	}
}

static void enter(pid_t pid, const char *kind, int type)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/ns/%s", pid, kind);
	CHECK(!setns(open(path, O_RDONLY), type));
}

static void enter_pid_namespace(const char *way)
{
	const pid_t holder =
		(pid_t)syscall(SYS_clone, CLONE_NEWPID | CLONE_NEWNS | SIGCHLD, 0, 0, 0, 0);
	int status;

	if (!holder) {
		close(STDOUT_FILENO);
		pause();
	}
	if (!strcmp(way, "pidfd"))
		CHECK(!setns((int)syscall(SYS_pidfd_open, holder, 0), CLONE_NEWPID | CLONE_NEWNS));
	else if (!strcmp(way, "user-and-pid"))
		CHECK(!unshare(CLONE_NEWUSER | CLONE_NEWPID));
	else
		enter(holder, "pid", 0);
	if (!strcmp(way, "pid-then-mount"))
		enter(holder, "mnt", CLONE_NEWNS);
	if (!fork())
		_exit(getppid() != 0);
	CHECK(wait(&status) > 0 && status == 0);
	kill(holder, SIGKILL);
	puts("entered");
	fflush(stdout);
	getchar();
}

static void shift_time(char **argv)
{
	const int fd = unshare(CLONE_NEWTIME) ? -1 : open("/proc/self/timens_offsets", O_WRONLY);

	CHECK(dprintf(fd, "monotonic 86400 5") > 0);
	emit(0);
	if (!strcmp(argv[1], "time-setns")) {
		enter(getpid(), "time_for_children", 0);
		emit(1);
	} else if (!fork()) {
		if (!strcmp(argv[1], "time-exec"))
			execl(argv[0], argv[0], "plain", "1", NULL);
		emit(1);
		_exit(0);
	}
	wait(NULL);
	emit(2);
}

int main(int argc, char **argv)
{
	const int count = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;

	CHECK(count);
	if (!strcmp(argv[1], "brief-children")) {
		have_brief_children(count);
	} else if (!strcmp(argv[1], "orphans")) {
		leave_orphans(count);
	} else if (!strncmp(argv[1], "time", 4)) {
		shift_time(argv);
	} else {
		if (strstr(argv[1], "pid"))
			enter_pid_namespace(argv[1]);
		for (int n = 0; n < count; n++)
			emit(n);
	}
	return 0;
}
