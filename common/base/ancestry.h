/* A process's parent, name and age, from /proc. IDs are those of the namespace that it shows. */
#ifndef COMMON_BASE_ANCESTRY_H
#define COMMON_BASE_ANCESTRY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct ancestry {
	pid_t pid;
	pid_t parent;         /* 0 at the top of the tree */
	uint64_t start_ticks; /* tells it from earlier holders of the ID */
	bool has_ended;       /* and waits for its parent */
	bool is_stopped;      /* by a signal or by a debugger */
	char name[16];
};

/* Of the caller, for 0. False if the process is gone. */
bool ancestry_read(pid_t pid, struct ancestry *ancestry);

#endif
