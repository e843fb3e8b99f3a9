#include "cli/record/launch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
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

/* A flood of signals must not keep them all from being passed on. */
#define MAX_HEARINGS 8

/* A service manager says in these which process its sockets and its watchdog are meant for. */
static const char *const pid_variables[] = {"LISTEN_PID", "WATCHDOG_PID", "SYSTEMD_EXEC_PID"};

static bool names_process(const char *variable, pid_t pid)
{
	return strtol(getenv(variable) ?: "", NULL, 10) == pid;
}

static void list_inherited(struct launch *launch)
{
	DIR *folder = opendir("/proc/self/fd");

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const int fd = (int)strtol(entry->d_name, NULL, 10);

		if (entry->d_name[0] != '.' && fd != STDERR_FILENO && !fcntl(fd, F_GETFD))
			APPEND(launch->inherited_fds, launch->inherited_count, fd);
	}
	if (folder)
		closedir(folder);
}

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

/* Our copy would keep a pipe open, or a port or a lock taken, after the command has let it go. */
static void drop_inherited(struct launch *launch)
{
	for (size_t i = 0; i < launch->inherited_count; i++) {
		const int fd = launch->inherited_fds[i];
		int filler;

		if (fd == STDOUT_FILENO && launch->keeps_stdout)
			continue;
		filler = open("/", O_PATH | O_CLOEXEC);
		dup3(filler, fd, O_CLOEXEC);
		close(filler);
	}
	free(launch->inherited_fds);
}

bool launch_prepare(struct launch *launch, bool keeps_sigusr1)
{
	sigset_t signals;

	*launch = (struct launch){.keeps_sigusr1 = keeps_sigusr1,
				  .relay.witness.sock = -1,
				  .is_service = names_process("SYSTEMD_EXEC_PID", getpid())};
	list_inherited(launch);
	occupy_standard_descriptors();
	/* Our own SIGPIPE and SIGXFSZ become errors of the write that caused them. */
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, &launch->signal_mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &launch->on_child);
	getrlimit(RLIMIT_NOFILE, &launch->file_limit);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){launch->file_limit.rlim_max, launch->file_limit.rlim_max});
	launch->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (launch->signal_fd < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1)) {
		cli_message("cannot prepare to follow the command: %m");
		return false;
	}
	return true;
}

/* Waits for a byte on the socket, and answers only if the command cannot run. */
static void become_command(const struct launch *launch, char **command, int sock)
{
	int error;

	if (read(sock, &error, 1) != 1)
		_exit(RECORD_FAILED);
	for (size_t i = 0; i < ARRAY_SIZE(pid_variables); i++) {
		if (names_process(pid_variables[i], getppid()))
			setenv(pid_variables[i], format("%d", getpid()), 1);
	}
	setrlimit(RLIMIT_NOFILE, &launch->file_limit);
	sigaction(SIGCHLD, &launch->on_child, NULL);
	sigprocmask(SIG_SETMASK, &launch->signal_mask, NULL);
	execvp(command[0], command);
	error = errno;
	_exit(write(sock, &error, sizeof(error)) < 0 ? RECORD_FAILED : RECORD_CANNOT_RUN);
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
	int socks[2], error = 0;

	setenv(WIRE_ADDRESS_VARIABLE, addresses, 1);
	setenv(WIRE_TOKEN_VARIABLE, token, 1);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socks) ||
	    (launch->pid = fork()) < 0) {
		cli_message("cannot start a process: %m");
		return RECORD_FAILED;
	}
	if (launch->pid == 0) {
		close(socks[0]);
		become_command(launch, command, socks[1]);
	}
	close(socks[1]);
	witness_start(&launch->relay.witness, launch->pid);
	if (write(socks[0], "", 1) == 1 && read(socks[0], &error, sizeof(error)) > 0) {
		waitpid(launch->pid, NULL, 0);
		witness_end(&launch->relay.witness);
	}
	close(socks[0]);
	if (!error) {
		drop_inherited(launch);
		return 0;
	}
	if (error == ENOENT && !strchr(command[0], '/') && !access(command[0], X_OK))
		cli_message("cannot run '%s': it is not in PATH; did you mean './%s'?", command[0],
			    command[0]);
	else
		cli_message("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? RECORD_NOT_FOUND : RECORD_CANNOT_RUN;
}

static bool ends_wait(int number)
{
	struct sigaction action;

	/* As under nohup(1). */
	if (number == SIGHUP && !sigaction(number, NULL, &action))
		return action.sa_handler != SIG_IGN;
	return number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGALRM;
}

/* Once the command has ended, a signal can only be meant for us. */
static void obey(struct launch *launch, int number)
{
	launch->is_abandoned |= ends_wait(number);
	if (number == SIGTSTP)
		launch->stop_signal = number;
}

static bool is_for_command(const struct launch *launch, const struct signalfd_siginfo *info)
{
	const pid_t sender = (pid_t)info->ssi_pid;

	if (info->ssi_code == SI_KERNEL)
		return info->ssi_signo != SIGXCPU;
	return !sender ||
	       (sender != getpid() && sender != launch->pid && sender != launch->relay.witness.pid);
}

/* Returns whether any is now held for the command. */
static bool take_signals(struct launch *launch)
{
	const size_t held_before = launch->relay.held_count;
	struct signalfd_siginfo infos[NSIG];
	const ssize_t size = read(launch->signal_fd, infos, sizeof(infos));

	for (ssize_t i = 0; i < size / (ssize_t)sizeof(*infos); i++) {
		const int number = (int)infos[i].ssi_signo;

		if (number == SIGUSR1 && launch->keeps_sigusr1)
			launch->got_sigusr1 = true;
		else if (!launch->pid)
			obey(launch, number);
		else if (number != SIGCHLD && is_for_command(launch, &infos[i]))
			relay_hold(&launch->relay, &infos[i]);
	}
	return launch->relay.held_count > held_before;
}

/*
 * SIGSTOP is mostly a tool's way to freeze one process, whose children still need us. Only a shell
 * that runs us as a job waits to see us stop for it.
 */
static bool must_follow_stop(int number)
{
	return number != SIGSTOP ||
	       (getsid(getppid()) == getsid(0) && getpgid(getppid()) != getpgrp());
}

static void note_status(struct launch *launch, int status)
{
	launch->stop_signal =
		WIFSTOPPED(status) && must_follow_stop(WSTOPSIG(status)) ? WSTOPSIG(status) : 0;
	if (WIFSTOPPED(status) || WIFCONTINUED(status))
		return;
	launch->pid = 0;
	launch->wait_status = status;
	witness_end(&launch->relay.witness);
	for (size_t i = 0; i < launch->relay.held_count; i++)
		obey(launch, (int)launch->relay.held[i].info.ssi_signo);
	launch->relay.held_count = 0;
}

static enum launch_news reap(struct launch *launch)
{
	const pid_t command = launch->pid;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED | __WALL)) > 0) {
		if (pid == launch->pid)
			note_status(launch, status);
		else if (pid == launch->relay.witness.pid)
			witness_note_status(&launch->relay.witness, status);
	}
	if (pid < 0)
		return LAUNCH_ALL_ENDED;
	return command && !launch->pid ? LAUNCH_LEFT_OTHERS : LAUNCH_NO_NEWS;
}

/* Both must have told all that they have got, or a signal to the job might be seen in one alone. */
static void compare_with_witness(struct launch *launch)
{
	int hearings = 0;

	do
		witness_hear(&launch->relay.witness);
	while (++hearings < MAX_HEARINGS && take_signals(launch));
	relay_pass_on(&launch->relay, launch->pid);
}

enum launch_news launch_wait(struct launch *launch, int timeout_ms)
{
	struct pollfd fds[] = {{.fd = launch->signal_fd, .events = POLLIN},
			       {.fd = launch->relay.witness.sock, .events = POLLIN}};
	enum launch_news news;

	poll(fds, ARRAY_SIZE(fds),
	     launch->had_news ? 0 : relay_timeout_ms(&launch->relay, timeout_ms));
	take_signals(launch);
	if (fds[1].revents || launch->relay.held_count)
		compare_with_witness(launch);
	news = launch->got_sigusr1 ? LAUNCH_SIGUSR1 : reap(launch);
	launch->got_sigusr1 = false;
	if (news == LAUNCH_NO_NEWS && launch->is_abandoned)
		news = LAUNCH_WAIT_ABANDONED;
	/* One of the held signals may be about to continue it. */
	if (news == LAUNCH_NO_NEWS && launch->stop_signal && !launch->relay.held_count)
		news = LAUNCH_SUSPEND;
	launch->had_news = news != LAUNCH_NO_NEWS;
	return news;
}

int launch_exit_status(const struct launch *launch)
{
	return WIFSIGNALED(launch->wait_status) ? 128 + WTERMSIG(launch->wait_status)
						: WEXITSTATUS(launch->wait_status);
}

static void suffer(int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	signal(number, SIG_DFL);
	raise(number);
	pthread_sigmask(SIG_UNBLOCK, &one, NULL);
	pthread_sigmask(SIG_BLOCK, &one, NULL);
}

void launch_suspend(struct launch *launch)
{
	witness_stand_guard(&launch->relay.witness);
	suffer(launch->stop_signal ?: SIGTSTP);
	launch->stop_signal = 0;
	witness_hear(&launch->relay.witness);
}

/*
 * After Ctrl-C, a shell leaves its loop or script only if its child died of the signal. A service
 * manager takes death by SIGTERM for a clean stop, and the status 143 for a failure.
 */
void launch_share_fate(const struct launch *launch)
{
	const int number = WIFSIGNALED(launch->wait_status) ? WTERMSIG(launch->wait_status) : 0;

	if ((number && launch->is_service) ||
	    (number == SIGINT && sigismember(&launch->relay.sent_to_job, SIGINT))) {
		prctl(PR_SET_DUMPABLE, 0);
		suffer(number);
	}
}
