#include "cli/record/witness.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/ancestry.h"
#include "common/base/monotonic.h"

#define NAME "signal-witness"
#define GUARD_PERIOD_MS 50
#define ANSWER_TIMEOUT_MS 2000

enum order {
	ORDER_REPORT,
	ORDER_GUARD,
};

struct report {
	int number; /* 0 ends the answer to ORDER_REPORT */
	pid_t sender;
};

/* Or a signal to every process of the recorder's name would pass for one to the job. */
static void change_name(void)
{
	char *first = program_invocation_name, *end = first;

	while (*end)
		end += strlen(end) + 1;
	memset(first, 0, end - first);
	if (end - first >= (ssize_t)sizeof(NAME))
		memcpy(first, NAME, sizeof(NAME));
	prctl(PR_SET_NAME, NAME);
}

static void send_report(int sock, struct report report)
{
	send(sock, &report, sizeof(report), MSG_NOSIGNAL);
}

static _Noreturn void testify(int sock, pid_t recorder, pid_t command)
{
	struct pollfd fds[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.events = POLLIN}};
	enum order order = ORDER_REPORT;
	sigset_t signals;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	change_name();
	sock = dup2(sock, fds[0].fd);
	closefrom(sock + 1);
	sigfillset(&signals);
	fds[1].fd = signalfd(-1, &signals, SFD_NONBLOCK);
	for (;;) {
		struct signalfd_siginfo info;
		struct ancestry process;

		poll(fds, 2, order == ORDER_GUARD ? GUARD_PERIOD_MS : -1);
		if (fds[0].revents && recv(sock, &order, sizeof(order), 0) <= 0)
			_exit(0);
		while (read(fds[1].fd, &info, sizeof(info)) > 0)
			send_report(sock,
				    (struct report){(int)info.ssi_signo, (pid_t)info.ssi_pid});
		if (fds[0].revents && order == ORDER_REPORT)
			send_report(sock, (struct report){0});
		if (order == ORDER_GUARD && ancestry_read(command, &process) &&
		    process.parent == recorder && !process.is_stopped)
			kill(recorder, SIGCONT);
	}
}

void witness_start(struct witness *witness, pid_t command)
{
	const pid_t recorder = getpid();
	int socks[2];

	*witness = (struct witness){.sock = -1};
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, socks))
		return;
	witness->pid = fork();
	if (!witness->pid)
		testify(socks[1], recorder, command);
	close(socks[1]);
	witness->sock = socks[0];
	if (witness->pid < 0) {
		witness->pid = 0;
		witness_end(witness);
	}
}

static bool give_order(const struct witness *witness, enum order order)
{
	return send(witness->sock, &order, sizeof(order), MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

static void note_sighting(struct sighting *sighting, pid_t sender)
{
	*sighting =
		(struct sighting){.count = 1 + (sighting->sender == sender ? sighting->count : 0),
				  .sender = sender,
				  .heard_ms = monotonic_ms()};
}

void witness_hear(struct witness *witness)
{
	struct pollfd news = {.fd = witness->sock, .events = POLLIN};
	struct report report;

	if (!witness->pid)
		return;
	give_order(witness, ORDER_REPORT);
	while (poll(&news, 1, ANSWER_TIMEOUT_MS) > 0) {
		if (recv(witness->sock, &report, sizeof(report), 0) <= 0) {
			witness_end(witness);
			return;
		}
		if (!report.number)
			return;
		if (report.sender != getpid())
			note_sighting(&witness->sightings[report.number], report.sender);
	}
}

void witness_stand_guard(const struct witness *witness)
{
	give_order(witness, ORDER_GUARD);
}

void witness_note_status(struct witness *witness, int wait_status)
{
	if (WIFSTOPPED(wait_status)) {
		kill(witness->pid, SIGCONT);
	} else if (!WIFCONTINUED(wait_status)) {
		witness->pid = 0;
		witness_end(witness);
	}
}

void witness_end(struct witness *witness)
{
	if (witness->pid) {
		kill(witness->pid, SIGKILL);
		waitpid(witness->pid, NULL, 0);
	}
	if (witness->sock >= 0)
		close(witness->sock);
	witness->pid = 0;
	witness->sock = -1;
}
