#include "liblttng-ust-userspace-probe/patch/passing.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/monotonic.h"
#include "common/base/process.h"

/* Far more than a page fault or the delivery of a signal takes. */
#define ENOUGH_CPU_NS 2000000
#define PATIENCE_MS 2000

/* That file starts with the call's number, with -1 for any other sleep, or with "running". */
static bool is_in_call(pid_t tid)
{
	char path[64], first = 0;
	int fd;

	snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	if (read(fd, &first, 1) < 0)
		first = 0;
	close(fd);
	return isdigit((unsigned char)first);
}

static bool await_thread(pid_t tid, int64_t deadline_ms)
{
	const int64_t start_ns = thread_cpu_ns(tid);

	for (int64_t now_ns = start_ns;
	     now_ns >= 0 && now_ns - start_ns < ENOUGH_CPU_NS && !is_in_call(tid);
	     now_ns = thread_cpu_ns(tid)) {
		if (monotonic_ms() > deadline_ms)
			return false;
		poll(NULL, 0, 1);
	}
	return true;
}

bool passing_await_threads(void)
{
	const int64_t deadline_ms = monotonic_ms() + PATIENCE_MS;
	DIR *tasks = opendir("/proc/self/task");
	bool have_passed = tasks;

	for (const struct dirent *entry; have_passed && (entry = readdir(tasks));) {
		const pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);

		have_passed = !tid || tid == gettid() || await_thread(tid, deadline_ms);
	}
	if (tasks)
		closedir(tasks);
	return have_passed;
}
