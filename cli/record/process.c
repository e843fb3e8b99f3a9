#include "cli/record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/util.h"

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

bool process_prepare(struct process *process, bool keeps_sigusr1)
{
	static const int handled[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
				      SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP};
	sigset_t signals, blocked;

	*process = (struct process){.keeps_sigusr1 = keeps_sigusr1};
	occupy_standard_descriptors();
	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT(handled); i++)
		sigaddset(&signals, handled[i]);
	/* These two become errors of the write that caused them. */
	blocked = signals;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &process->signal_mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &process->on_child);
	getrlimit(RLIMIT_NOFILE, &process->file_limit);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){process->file_limit.rlim_max, process->file_limit.rlim_max});
	process->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (process->signal_fd < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1)) {
		cli_message("cannot prepare to follow the command: %m");
		return false;
	}
	return true;
}

static void become_command(const struct process *process, char **command, int error_fd)
{
	int error;

	setrlimit(RLIMIT_NOFILE, &process->file_limit);
	sigaction(SIGCHLD, &process->on_child, NULL);
	sigprocmask(SIG_SETMASK, &process->signal_mask, NULL);
	execvp(command[0], command);
	error = errno;
	_exit(write(error_fd, &error, sizeof(error)) < 0 ? RECORD_FAILED : RECORD_CANNOT_RUN);
}

int process_start(struct process *process, char **command)
{
	int errors[2], error = 0;

	if (pipe2(errors, O_CLOEXEC) || (process->pid = fork()) < 0) {
		cli_message("cannot start a process: %m");
		return RECORD_FAILED;
	}
	if (process->pid == 0)
		become_command(process, command, errors[1]);
	close(errors[1]);
	if (read(errors[0], &error, sizeof(error)) > 0)
		waitpid(process->pid, NULL, 0);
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

static enum process_news reap(struct process *process)
{
	enum process_news news = PROCESS_NO_NEWS;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (pid == process->pid) {
			process->pid = 0;
			process->wait_status = status;
			news = PROCESS_LEFT_OTHERS;
		}
	}
	return pid < 0 ? PROCESS_ALL_ENDED : news;
}

static void pass_on(const struct process *process, const struct signalfd_siginfo *info)
{
	/* A key on the terminal signals the whole process group. */
	const bool has_it_already = info->ssi_code == SI_KERNEL && info->ssi_signo != SIGHUP &&
				    info->ssi_signo != SIGALRM &&
				    getpgid(process->pid) == getpgrp();

	if (!has_it_already && (pid_t)info->ssi_pid != process->pid)
		kill(process->pid, info->ssi_signo);
}

enum process_news process_wait(struct process *process, int timeout_ms)
{
	struct pollfd ready = {.fd = process->signal_fd, .events = POLLIN};
	struct signalfd_siginfo info;

	if (poll(&ready, 1, timeout_ms) <= 0 || read(ready.fd, &info, sizeof(info)) < 0)
		return PROCESS_NO_NEWS;
	if (info.ssi_signo == SIGCHLD)
		return reap(process);
	if (info.ssi_signo == SIGTSTP)
		return PROCESS_SUSPEND;
	if (info.ssi_signo == SIGUSR1 && process->keeps_sigusr1)
		return PROCESS_SIGUSR1;
	if (process->pid)
		pass_on(process, &info);
	else if (info.ssi_signo != SIGUSR1 && info.ssi_signo != SIGUSR2)
		return PROCESS_WAIT_ABANDONED;
	return PROCESS_NO_NEWS;
}

int process_exit_status(const struct process *process)
{
	return WIFSIGNALED(process->wait_status) ? 128 + WTERMSIG(process->wait_status)
						 : WEXITSTATUS(process->wait_status);
}

void process_suspend(void)
{
	sigset_t stop;

	sigemptyset(&stop);
	sigaddset(&stop, SIGTSTP);
	raise(SIGTSTP);
	pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
	pthread_sigmask(SIG_BLOCK, &stop, NULL);
}
