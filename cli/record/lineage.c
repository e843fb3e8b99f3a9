#include "cli/record/lineage.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/base/ancestry.h"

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
