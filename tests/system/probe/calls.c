/* Calls functions in the ways that a probe must survive. The first argument names one. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "check.h"

static long count;
static volatile long sink;

PROBED long leaf(long n)
{
	return n * 3 + sink;
}

PROBED double typed(signed char a, unsigned short b, int c, long d, void *e, const char *f,
		    double g, unsigned long h, int i)
{
	sink = a + b + c + d + !e + !f + (long)h + i;
	return g * 2;
}

PROBED const char *echo(const char *text)
{
	sink++;
	return text;
}

PROBED double reals(double a, double b, double c, double d, double e, double f, double g, double h,
		    double i)
{
	return a + b + c + d + e + f + g + h + i;
}

static void run_typed(void)
{
	CHECK(reals(1, 2, 3, 4, 5, 6, 7, 8, 9) == 45);
	CHECK(typed(-1, 65535, -3, -4000000000, (void *)0x50, "six", 7.5, -1UL, -9) == 15);
}

static void run_strings(void)
{
	char *page = mmap(NULL, 12288, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memset(page, 'x', 8192);
	mprotect(page + 8192, 4096, PROT_NONE);
	errno = EDOM;
	echo("plain");
	echo(NULL);
	echo((char *)8);
	echo((char *)-1);
	echo(page + 8192);
	echo(page + 8189);
	echo(page);
	CHECK(errno == EDOM);
}

PROBED long descend(long n)
{
	long below = n ? descend(n - 1) : -1;

	sink = below;
	return below + 1;
}

static void run_recursion(void)
{
	CHECK(descend(count) == count);
}

PROBED long is_odd(long n);

PROBED long is_even(long n)
{
	return n ? is_odd(n - 1) : 1;
}

PROBED long is_odd(long n)
{
	return n ? is_even(n - 1) : 0;
}

static void run_tail_calls(void)
{
	CHECK(is_even(count) == (count % 2 == 0));
	CHECK(leaf(1) == 3);
}

static sigjmp_buf target;

PROBED long jumper(long n)
{
	if (!n)
		siglongjmp(target, 1);
	sink = jumper(n - 1);
	return 0;
}

PROBED long catcher(long n)
{
	if (!sigsetjmp(target, 0))
		jumper(3);
	return n;
}

static void run_longjmp(void)
{
	for (long i = 0; i < count; i++)
		CHECK(catcher(i) == i);
}

PROBED long forker(void)
{
	pid_t child = fork();

	sink = 0;
	return child != 0;
}

static void wait_for_success(void)
{
	int status;

	CHECK(wait(&status) > 0 && status == 0);
}

static void run_fork(void)
{
	if (forker())
		wait_for_success();
	leaf(1);
}

PROBED void *quitter(void *result)
{
	if (result)
		pthread_exit(result);
	return NULL;
}

static void run_thread_exit(void)
{
	for (long i = 0; i < count; i++) {
		pthread_t thread;
		void *result;

		CHECK(!pthread_create(&thread, NULL, quitter, i % 2 ? &count : NULL));
		CHECK(!pthread_join(thread, &result) && result == (i % 2 ? &count : NULL));
	}
}

static volatile sig_atomic_t signals;

PROBED void on_alarm(int number)
{
	if (signals < count)
		signals++;
	echo(number == SIGALRM ? "handler" : "");
}

/* Prints how often echo() was called outside the handler, which often interrupts its probe. */
static void run_signals(void)
{
	stack_t stack = {.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
	struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_ONSTACK};
	struct itimerval timer = {{0, 100}, {0, 100}};
	long calls = 0;

	CHECK(!sigaltstack(&stack, NULL) && !sigaction(SIGALRM, &action, NULL));
	setitimer(ITIMER_REAL, &timer, NULL);
	for (; signals < count; calls++)
		echo("main");
	signal(SIGALRM, SIG_IGN);
	printf("%ld\n", calls);
}

static void jump_out(int number)
{
	siglongjmp(target, number);
}

static void run_signal_longjmp(void)
{
	struct itimerval once = {{0, 0}, {0, 50}};

	signal(SIGALRM, jump_out);
	for (signals = 0; signals < count; signals++) {
		if (sigsetjmp(target, 1))
			continue;
		setitimer(ITIMER_REAL, &once, NULL);
		for (;;)
			echo("interrupted");
	}
	for (long i = 0; i < count; i++)
		echo("after");
}

static ucontext_t contexts[2];

PROBED long yield(long from)
{
	swapcontext(&contexts[from], &contexts[!from]);
	return from;
}

static void coroutine(void)
{
	for (;;)
		CHECK(yield(1) == 1);
}

static void run_coroutines(void)
{
	static char stack[1 << 16];

	getcontext(&contexts[1]);
	contexts[1].uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
	makecontext(&contexts[1], coroutine, 0);
	for (long i = 0; i < count; i++)
		CHECK(yield(0) == 0);
}

PROBED long tracer(void)
{
	void *frames[16];
	int depth = backtrace(frames, 16);
	Dl_info info;

	for (int i = 0; i < depth; i++) {
		if (dladdr(frames[i], &info) && info.dli_sname)
			puts(info.dli_sname);
	}
	return 0;
}

static void run_backtrace(void)
{
	sink = tracer();
}

static void run_libc(void)
{
	void *(*volatile allocate)(size_t) = malloc;
	void *(*volatile copy)(void *, const void *, size_t) = memcpy;
	static const char source[777];
	struct timespec now;

	for (long i = 0; i < count; i++) {
		free(copy(allocate(12345), source, sizeof(source)));
		clock_gettime(CLOCK_BOOTTIME, &now);
		echo("a string, so that recording calls memcpy");
	}
}

static void run_frugal(void)
{
	static void *kept;
	void *(*volatile allocate)(size_t) = malloc;

	run_fork();
	kept = allocate(77);
	CHECK(kept && !getenv("FRUGAL"));
}

static void run_spawn(void)
{
	char *arguments[] = {"/bin/true", NULL};
	pid_t child;

	leaf(1);
	CHECK(!posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ));
	wait_for_success();
	CHECK(system("exit 3") == 3 << 8);
	CHECK(pclose(popen("exit 4", "r")) == 4 << 8);
	leaf(2);
	printf("%d %d\n", getpid(), child);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(typed),       SCENARIO(strings),   SCENARIO(recursion),
		SCENARIO(tail_calls),  SCENARIO(longjmp),   SCENARIO(fork),
		SCENARIO(thread_exit), SCENARIO(signals),   SCENARIO(signal_longjmp),
		SCENARIO(coroutines),  SCENARIO(backtrace), SCENARIO(libc),
		SCENARIO(frugal),      SCENARIO(spawn),     {NULL, NULL},
	};

	count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	return run_scenario(scenarios, argv[1]);
}
