/*
 * A program to attach to. It obeys one line of its input at a time, and answers each with a line.
 * It ends with a failure if anything disturbs it.
 */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>

#include "tests/system/probe/check.h"

#ifdef WITH_MARKER
#include <lttng/marker.h>
#elif defined(WITH_COPY)
#include "lttng-marker.h"
#else
#define lttng_ust_marker(...)
#endif

static volatile long total;
static volatile sig_atomic_t signal_count;

long work(long n);

PROBED long work(long n)
{
	lttng_ust_marker(host, work, "n=%ld", n);
	total += n;
	return total;
}

static void call_work(long count)
{
	for (long n = 0; n < count; n++)
		work(n);
}

static void say(const char *line)
{
	CHECK(dprintf(STDOUT_FILENO, "%s\n", line) > 0);
}

static double now_s(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void on_signal(int number)
{
	(void)number;
	signal_count++;
}

/* Each wait must end because of SIGUSR1 or more input, and for no other reason. */
static void wait_in(const char *call)
{
	struct epoll_event event = {.events = EPOLLIN};
	const int epoll = epoll_create1(0);
	const struct timespec long_time = {.tv_sec = 1000};
	sigset_t none, one;
	fd_set input;

	CHECK(!epoll_ctl(epoll, EPOLL_CTL_ADD, STDIN_FILENO, &event));
	FD_ZERO(&input);
	FD_SET(STDIN_FILENO, &input);
	sigemptyset(&none);
	sigemptyset(&one);
	sigaddset(&one, SIGUSR1);
	say("waiting");
	if (!strcmp(call, "poll"))
		CHECK(poll(&(struct pollfd){.events = POLLIN}, 1, 1000000) == 1);
	else if (!strcmp(call, "select"))
		CHECK(select(1, &input, NULL, NULL, NULL) == 1);
	else if (!strcmp(call, "epoll"))
		CHECK(epoll_wait(epoll, &event, 1, 1000000) == 1);
	else if (!strcmp(call, "nanosleep"))
		CHECK(nanosleep(&long_time, NULL) && signal_count == 1);
	else if (!strcmp(call, "sigsuspend"))
		CHECK(!sigprocmask(SIG_BLOCK, &one, NULL) && sigsuspend(&none) &&
		      signal_count == 1 && !sigprocmask(SIG_BLOCK, NULL, &none) &&
		      sigismember(&none, SIGUSR1));
	else
		CHECK(!sigprocmask(SIG_BLOCK, &one, NULL) &&
		      sigtimedwait(&one, NULL, &long_time) == SIGUSR1);
	close(epoll);
}

/* Keeps values in vector registers, in the red zone and in errno, and makes no system call. */
static PROBED double mix(long count)
{
	volatile double kept = 3;
	double a = 1, b = 2;

	errno = EDOM;
	for (long i = 0; i < count; i++) {
		a = a * 0.999 + b / kept;
		b = b * 0.5 + (double)(i & 7);
	}
	return *(volatile int *)&errno == EDOM ? a + b : 0;
}

static void *churn(void *unused)
{
	while (!signal_count) {
		void *volatile block = malloc(1 + (size_t)total % 5000);

		work(1);
		free(block);
	}
	return unused;
}

static void spin(void)
{
	const double expected = mix(100000);
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, churn, NULL));
	say("waiting");
	while (!signal_count)
		CHECK(mix(100000) == expected);
	CHECK(!pthread_join(thread, NULL));
}

/* The longest time between two readings of the clock, until SIGUSR1. */
static void watch_pauses(void)
{
	double longest = 0;

	say("waiting");
	for (double last = now_s(), next; !signal_count; last = next) {
		mix(100);
		work(1);
		next = now_s();
		longest = next - last > longest ? next - last : longest;
	}
	signal_count = 0;
	dprintf(STDOUT_FILENO, "%.0f ", longest * 1e9);
}

static void enter_sandbox(void)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

	CHECK(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	      !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, &allow}));
}

/* The child takes over the input, until it is told to return. */
static void hand_over(void)
{
	const pid_t child = fork();
	int status = -1;

	if (child)
		CHECK(waitpid(child, &status, 0) == child && !status);
	else
		dprintf(STDOUT_FILENO, "%d ", getpid());
}

static bool read_line(char *line)
{
	ssize_t size;

	while ((size = read(STDIN_FILENO, line, 1)) == 1 && *line != '\n')
		line++;
	CHECK(size >= 0);
	*line = '\0';
	return size;
}

int main(void)
{
	char line[256];

	sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	for (say("ready"); read_line(line) && strcmp(line, "return") != 0; say("done")) {
		if (!strncmp(line, "work ", 5))
			call_work(strtol(line + 5, NULL, 10));
		else if (!strncmp(line, "wait ", 5))
			wait_in(line + 5);
		else if (!strncmp(line, "copy ", 5))
			free(*(char *volatile *)&(char *){strdup(line + 5)});
		else if (!strcmp(line, "spin"))
			spin();
		else if (!strcmp(line, "pauses"))
			watch_pauses();
		else if (!strcmp(line, "fork"))
			hand_over();
		else if (!strcmp(line, "sandbox"))
			enter_sandbox();
		else if (!strcmp(line, "undumpable"))
			CHECK(!prctl(PR_SET_DUMPABLE, 0));
		else if (!strcmp(line, "exec"))
			execl("/proc/self/exe", "host", NULL);
	}
	return 0;
}
