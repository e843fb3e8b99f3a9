/*
 * family SEED FD [PAST]: a random tree of processes that fork, exec, change user and namespace, and
 * die at random moments. Each keeps a count of its events in the file FD.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/marker.h>

#include "tests/support/check.h"

#define MAX_MEMBERS 64
#define MAX_STEPS 12
#define NOBODY 65534
#define TIMEOUT "LTTNG_UST_REGISTER_TIMEOUT"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

/* One for each fork and each exec. A process may be killed between the two counts. */
struct member {
	_Atomic uint32_t pid, begun, done;
	char past[112]; /* a letter for each step that led here */
};

struct family {
	_Atomic uint32_t count;
	struct member members[MAX_MEMBERS];
};

static struct family *family;
static unsigned int seed, number;
static char **arguments;
static char past[sizeof(family->members->past)];

static unsigned int below(unsigned int limit)
{
	return (unsigned int)rand_r(&seed) / 16 % limit;
}

static void note(char step)
{
	if (strlen(past) < sizeof(past) - 1)
		past[strlen(past)] = step;
	memcpy(family->members[number].past, past, sizeof(past));
}

/* /proc still shows the outermost PID namespace. */
static void join_family(char step)
{
	char pid[16] = "";

	number = family->count++;
	if (number >= MAX_MEMBERS)
		_exit(0);
	CHECK(readlink("/proc/self", pid, sizeof(pid) - 1) > 0);
	family->members[number].pid = strtoul(pid, NULL, 10);
	note(step);
}

static void emit(void)
{
	struct member *self = &family->members[number];

	for (unsigned int left = 1 + below(20); left; left--) {
		const unsigned int n = self->begun++;

		lttng_ust_marker(family, event, "member %u n %u", number, n);
		self->done++;
	}
}

static void fork_child(void)
{
	const unsigned int child_seed = below(1 << 24);
	const pid_t child = fork();

	if (!child) {
		seed = child_seed;
		join_family('f');
	} else if (child > 0 && !below(3)) {
		waitpid(child, NULL, 0);
	}
}

static void exec_self(void)
{
	/* On a slow machine, a program would not wait for its daemon otherwise. */
	char *bare[] = {getenv(TIMEOUT) ? TIMEOUT "=-1" : NULL, NULL};
	char text[16];

	snprintf(text, sizeof(text), "%u", below(1 << 24));
	execve("/proc/self/exe", (char *[]){arguments[0], text, arguments[2], past, NULL},
	       below(2) ? environ : bare);
}

static void shift_time(void)
{
	const int fd = open("/proc/self/timens_offsets", O_WRONLY);

	if (fd >= 0) {
		dprintf(fd, "monotonic %u %u", 3600 + below(100000), below(1000000));
		close(fd);
	}
}

static void change_namespace(void)
{
	static const int kinds[] = {CLONE_NEWNET,  CLONE_NEWNS,   CLONE_NEWPID,
				    CLONE_NEWTIME, CLONE_NEWUSER, CLONE_NEWUSER | CLONE_NEWPID};
	const unsigned int idx = below(sizeof(kinds) / sizeof(*kinds));

	if (unshare(kinds[idx]))
		return;
	note("nmptuP"[idx]);
	if (kinds[idx] == CLONE_NEWTIME)
		shift_time();
}

static void take_step(void)
{
	const unsigned int choice = below(20);

	if (choice < 7)
		fork_child();
	else if (choice < 9)
		exec_self();
	else if (choice < 12)
		change_namespace();
	else if (choice < 13)
		note(setuid(NOBODY) ? '-' : 's');
	else if (choice < 15 && number)
		setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + below(30000)},
			  NULL);
	else if (choice < 16 && number)
		_exit(0);
	else
		usleep(below(20000));
}

int main(int argc, char **argv)
{
	CHECK(argc >= 3);
	arguments = argv;
	seed = strtoul(argv[1], NULL, 10);
	family = mmap(NULL, sizeof(*family), PROT_READ | PROT_WRITE, MAP_SHARED,
		      (int)strtol(argv[2], NULL, 10), 0);
	CHECK(family != MAP_FAILED);
	snprintf(past, sizeof(past), "%s", argv[3] ?: "");
	join_family(getenv("PATH") ? 'x' : 'X');
	for (int step = 0; step < MAX_STEPS; step++) {
		emit();
		take_step();
	}
	emit();
	return 0;
}
