/* The recorded command: starting it, passing signals on, and waiting for its descendants. */
#ifndef CLI_RECORD_PROCESS_H
#define CLI_RECORD_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct process {
	pid_t pid; /* 0 once it has ended */
	int wait_status;
	int signal_fd;
	bool keeps_sigusr1; /* it asks for a snapshot, and is not passed on */
	/* What we inherited and changed. The command gets it back. */
	sigset_t signal_mask;
	struct sigaction on_child;
	struct rlimit file_limit;
};

enum process_news {
	PROCESS_NO_NEWS,
	PROCESS_SIGUSR1,
	PROCESS_SUSPEND,        /* Ctrl-Z: call process_suspend() */
	PROCESS_LEFT_OTHERS,    /* the command has ended, but some of its descendants run on */
	PROCESS_WAIT_ABANDONED, /* after that, a signal told us to stop waiting */
	PROCESS_ALL_ENDED,
};

/* Call it before any thread starts. Prints the cause on failure. */
bool process_prepare(struct process *process, bool keeps_sigusr1);

/* Returns 0, or the recorder's exit status after printing the cause. */
int process_start(struct process *process, char **command);

enum process_news process_wait(struct process *process, int timeout_ms);

/* Stops as SIGTSTP would have stopped us, and returns once continued. */
void process_suspend(void);

/* As a shell gives it. */
int process_exit_status(const struct process *process);

#endif
