#include "cli/record/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/record/lineage.h"
#include "common/wire/messages.h"

/* Or a file of the trace could become our standard error. The command still finds them closed. */
static void occupy_standard_descriptors(void)
{
	int fd;

	do
		fd = open("/", O_PATH | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

bool launch_prepare(struct launch *launch, bool keeps_sigusr1)
{
	static const int handled[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
				      SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP};
	sigset_t signals, blocked;

	*launch = (struct launch){.keeps_sigusr1 = keeps_sigusr1};
	occupy_standard_descriptors();
	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(handled); i++)
		sigaddset(&signals, handled[i]);
	/* These two become errors of the write that caused them. */
	blocked = signals;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &launch->signal_mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &launch->on_child);
	getrlimit(RLIMIT_NOFILE, &launch->file_limit);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){launch->file_limit.rlim_max, launch->file_limit.rlim_max});
	launch->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (launch->signal_fd < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1)) {
		cli_message("cannot prepare to follow the command: %m");
		return false;
	}
	return true;
}

static void become_command(const struct launch *launch, char **command, int error_fd)
{
	int error;

	setrlimit(RLIMIT_NOFILE, &launch->file_limit);
	sigaction(SIGCHLD, &launch->on_child, NULL);
	sigprocmask(SIG_SETMASK, &launch->signal_mask, NULL);
	execvp(command[0], command);
	error = errno;
	_exit(write(error_fd, &error, sizeof(error)) < 0 ? RECORD_FAILED : RECORD_CANNOT_RUN);
}

/* A root recorder follows the descendants that give up their privileges, as servers do. */
bool launch_admits(const struct ucred *peer)
{
	const enum lineage lineage = lineage_of(peer->pid);

	if (peer->uid == geteuid())
		return lineage != LINEAGE_STRANGER;
	return geteuid() == 0 && lineage == LINEAGE_DESCENDANT;
}

int launch_start(struct launch *launch, char **command, const char *addresses, const char *token)
{
	int errors[2], error = 0;

	setenv(WIRE_ADDRESS_VARIABLE, addresses, 1);
	setenv(WIRE_TOKEN_VARIABLE, token, 1);
	if (pipe2(errors, O_CLOEXEC) || (launch->pid = fork()) < 0) {
		cli_message("cannot start a process: %m");
		return RECORD_FAILED;
	}
	if (launch->pid == 0)
		become_command(launch, command, errors[1]);
	close(errors[1]);
	if (read(errors[0], &error, sizeof(error)) > 0)
		waitpid(launch->pid, NULL, 0);
	close(errors[0]);
	if (!error)
		return 0;
	if (error == ENOENT && !strchr(command[0], '/') && !access(command[0], X_OK))
		cli_message("cannot run '%s': it is not in PATH; did you mean './%s'?", command[0],
			    command[0]);
	else
		cli_message("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? RECORD_NOT_FOUND : RECORD_CANNOT_RUN;
}

static enum launch_news reap(struct launch *launch)
{
	enum launch_news news = LAUNCH_NO_NEWS;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (pid == launch->pid) {
			launch->pid = 0;
			launch->wait_status = status;
			news = LAUNCH_LEFT_OTHERS;
		}
	}
	return pid < 0 ? LAUNCH_ALL_ENDED : news;
}

static void pass_on(const struct launch *launch, const struct signalfd_siginfo *info)
{
	/* A key on the terminal signals the whole process group. */
	const bool has_it_already = info->ssi_code == SI_KERNEL && info->ssi_signo != SIGHUP &&
				    info->ssi_signo != SIGALRM && getpgid(launch->pid) == getpgrp();

	if (!has_it_already && (pid_t)info->ssi_pid != launch->pid)
		kill(launch->pid, info->ssi_signo);
}

enum launch_news launch_wait(struct launch *launch, int timeout_ms)
{
	struct pollfd ready = {.fd = launch->signal_fd, .events = POLLIN};
	struct signalfd_siginfo info;

	if (poll(&ready, 1, timeout_ms) <= 0 || read(ready.fd, &info, sizeof(info)) < 0)
		return LAUNCH_NO_NEWS;
	if (info.ssi_signo == SIGCHLD)
		return reap(launch);
	if (info.ssi_signo == SIGTSTP)
		return LAUNCH_SUSPEND;
	if (info.ssi_signo == SIGUSR1 && launch->keeps_sigusr1)
		return LAUNCH_SIGUSR1;
	if (launch->pid)
		pass_on(launch, &info);
	else if (info.ssi_signo != SIGUSR1 && info.ssi_signo != SIGUSR2)
		return LAUNCH_WAIT_ABANDONED;
	return LAUNCH_NO_NEWS;
}

int launch_exit_status(const struct launch *launch)
{
	return WIFSIGNALED(launch->wait_status) ? 128 + WTERMSIG(launch->wait_status)
						: WEXITSTATUS(launch->wait_status);
}

void launch_suspend(void)
{
	sigset_t stop;

	sigemptyset(&stop);
	sigaddset(&stop, SIGTSTP);
	raise(SIGTSTP);
	pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
	pthread_sigmask(SIG_BLOCK, &stop, NULL);
}
