/* The recorded command: starting it, passing signals on, and waiting for its descendants. */
#ifndef CLI_RECORD_LAUNCH_H
#define CLI_RECORD_LAUNCH_H

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "cli/record/relay.h"

struct launch {
	pid_t pid; /* 0 once it has ended */
	int wait_status;
	int signal_fd;
	bool keeps_sigusr1; /* it asks for a snapshot, and is not passed on */
	bool keeps_stdout;  /* set it before launch_start() */
	bool is_service;    /* a service manager has started us */
	struct relay relay;
	/* What signals have asked for, and launch_wait() has yet to tell. */
	bool got_sigusr1;
	bool is_abandoned;
	int stop_signal;
	bool had_news; /* and more may be behind it */
	/* The command's descriptors, of which we have copies until it starts. */
	int *inherited_fds;
	size_t inherited_count;
	/* What we inherited and changed. The command gets it back. */
	sigset_t signal_mask;
	struct sigaction on_child;
	struct rlimit file_limit;
};

enum launch_news {
	LAUNCH_NO_NEWS,
	LAUNCH_SIGUSR1,
	LAUNCH_SUSPEND,        /* the command has stopped: call launch_suspend() */
	LAUNCH_LEFT_OTHERS,    /* the command has ended, but some of its descendants run on */
	LAUNCH_WAIT_ABANDONED, /* after that, a signal told us to stop waiting */
	LAUNCH_ALL_ENDED,
};

/* Call it before any thread starts. Prints the cause on failure. */
bool launch_prepare(struct launch *launch, bool keeps_sigusr1);

/* Tells the command where to join. Returns 0, or the exit status after printing the cause. */
int launch_start(struct launch *launch, char **command, const char *addresses, const char *token);

/* Whether a process that connects is the command or one of its descendants. */
bool launch_admits(const struct ucred *peer);

enum launch_news launch_wait(struct launch *launch, int timeout_ms);

/* Stops as the command has, or else by SIGTSTP, and returns once either is continued. */
void launch_suspend(struct launch *launch);

/* As a shell gives it. */
int launch_exit_status(const struct launch *launch);

/* Ends the recorder by the signal that ended the command, if its parent needs to see that. */
void launch_share_fate(const struct launch *launch);

#endif
