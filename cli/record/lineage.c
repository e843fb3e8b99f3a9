#include "cli/record/lineage.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "common/base/ancestry.h"

#define MAX_GENERATIONS 4096
#define MAX_WALKS 16
#define MAX_HELD_NAMESPACES 128

static bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

/* Returns 0 at the top of the tree, and -1 if the process is gone. */
static pid_t parent_of(pid_t pid)
{
	struct ancestry process;

	return ancestry_read(pid, &process) ? process.parent : -1;
}

enum lineage lineage_of(pid_t pid)
{
	const pid_t self = getpid();

	if (!proc_is_ours())
		return LINEAGE_UNKNOWN;
	/* An ancestor may end during a walk. Its children have a new parent by then. */
	for (int walk = 0; walk < MAX_WALKS; walk++) {
		pid_t ancestor = pid;

		for (int i = 0; i < MAX_GENERATIONS && ancestor > 0 && ancestor != self; i++)
			ancestor = parent_of(ancestor);
		if (ancestor >= 0)
			return ancestor == self ? LINEAGE_DESCENDANT : LINEAGE_STRANGER;
	}
	return LINEAGE_STRANGER;
}

/* The kernel gives the number of a namespace that has ended to the next, unless it is held open. */
static void hold_namespace(int fd, ino_t number)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct held {
		ino_t number;
		int fd;
	} held[MAX_HELD_NAMESPACES];
	static size_t next_idx;
	struct held spare = {number, fd};
	bool is_held = false;

	pthread_mutex_lock(&lock);
	for (size_t i = 0; i < MAX_HELD_NAMESPACES; i++)
		is_held |= held[i].number == number;
	if (!is_held) {
		spare = held[next_idx];
		held[next_idx] = (struct held){number, fd};
		next_idx = (next_idx + 1) % MAX_HELD_NAMESPACES;
	}
	pthread_mutex_unlock(&lock);
	if (spare.number)
		close(spare.fd);
}

uint32_t lineage_pid_namespace(pid_t pid)
{
	char *path = format("/proc/%d/ns/pid", pid);
	const int fd = proc_is_ours() ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	struct stat status = {.st_ino = pid};

	free(path);
	if (fd >= 0) {
		fstat(fd, &status);
		hold_namespace(fd, status.st_ino);
	}
	return status.st_ino;
}
