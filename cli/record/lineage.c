#include "cli/record/lineage.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_GENERATIONS 4096
#define MAX_WALKS 16

static bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

/* Returns 0 at the top of the tree, and -1 if the process is gone. */
static pid_t parent_of(pid_t pid)
{
	char path[32], line[256] = "";
	const char *name_end = NULL;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	/* "PID (NAME) STATE PARENT ...", where NAME may hold anything. */
	if (read(fd, line, sizeof(line) - 1) > 0)
		name_end = strrchr(line, ')');
	close(fd);
	if (!name_end || strlen(name_end) < 5 || name_end[2] == 'X')
		return -1;
	return strtol(name_end + 4, NULL, 10);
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
