/* A process to attach to: whether that can be done, and where its functions are. */
#ifndef CLI_ATTACH_TARGET_H
#define CLI_ATTACH_TARGET_H

#include "cli/attach/space.h"

struct target {
	pid_t pid;
	char *name;
	struct space space;
	const struct module *libc;
	/* When it cannot be attached. */
	char *problem;
	char *advice;
};

/*
 * Looks at a process, and changes nothing in it. `library` is the path of the probe library.
 * Whether or not it returns true, the target is for target_close().
 */
bool target_open(struct target *target, pid_t pid, const char *library);
void target_close(struct target *target);

/* Sets the problem, which it takes over, and the advice. Returns false. */
bool target_refuse(struct target *target, char *problem, const char *advice);

bool target_has_agent(pid_t pid);

/* Says what stops the attach, and what would work. */
void target_explain(const struct target *target);

#endif
