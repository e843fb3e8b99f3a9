/*
 * A traced program that obeys one command a line, `VERB NUMBER`, and answers each with a number.
 * It stays on one CPU, so that it shares a ring with its children.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "actor-tp.h"

#include <limits.h>
#include <lttng/ust-getcpu.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define VICTIM_MOST_EVENTS 2000
#define STOPPED_AT_ONCE 3
#define CONTROL_WORDS 128

static int next_number;
static int chosen_cpu;
static volatile long *victim_count;
static volatile sig_atomic_t continued;
static pid_t stopped[STOPPED_AT_ONCE];

/* For a debugger, which steps through emit_one(). */
unsigned long vdso_start;

__attribute__((noinline)) void emit_one(void)
{
	lttng_ust_tracepoint(ring, event, 0, next_number);
	next_number++;
}

static long emit(long count)
{
	while (count--)
		emit_one();
	return next_number;
}

static int report_chosen_cpu(void)
{
	return chosen_cpu;
}

static long claim_cpu(long cpu)
{
	chosen_cpu = (int)cpu;
	return lttng_ust_getcpu_override(report_chosen_cpu);
}

static long go_portable(long on)
{
	return lttng_ust_getcpu_override(on ? sched_getcpu : NULL);
}

static void note_continued(int signal)
{
	continued = signal;
}

/* The timer's interrupt lands on any instruction of the loop. */
static void be_victim(int signal_number, long delay_ns)
{
	struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
	struct itimerspec delay = {.it_value.tv_nsec = delay_ns};
	timer_t timer;

	signal(SIGCONT, note_continued);
	lttng_ust_tracepoint(ring, event, 1, 0);
	*victim_count = 0;
	if (timer_create(CLOCK_MONOTONIC, &event, &timer) || timer_settime(timer, 0, &delay, NULL))
		abort();
	for (int n = 1; n < VICTIM_MOST_EVENTS && !continued; n++) {
		lttng_ust_tracepoint(ring, event, 1, n);
		if (!continued)
			*victim_count = n;
	}
	while (!continued)
		usleep(1000);
	_exit(0);
}

/* Returns the events that the victim wrote, or a few less. */
static long kill_victim(long delay_ns)
{
	pid_t victim;
	int status;

	victim = fork();
	if (victim == 0)
		be_victim(SIGKILL, delay_ns);
	if (waitpid(victim, &status, 0) != victim || WTERMSIG(status) != SIGKILL)
		abort();
	return *victim_count;
}

static void release(pid_t victim, int signal_number)
{
	if (victim && (kill(victim, signal_number) || waitpid(victim, NULL, 0) != victim))
		abort();
}

/* A child of _Fork() never talks to lttng-sessiond, which would wait 5 s for each stopped one. */
static long stop_victim(long delay_ns)
{
	static unsigned int turn;
	pid_t *victim = &stopped[turn++ % STOPPED_AT_ONCE];
	int status;

	release(*victim, delay_ns % 2 ? SIGCONT : SIGKILL);
	*victim = _Fork();
	if (*victim == 0)
		be_victim(SIGSTOP, delay_ns);
	if (waitpid(*victim, &status, WUNTRACED) != *victim || !WIFSTOPPED(status))
		abort();
	return *victim_count;
}

static uint64_t random_word(void)
{
	return (uint64_t)mrand48() << 32 ^ (uint64_t)mrand48();
}

static void scribble_on(volatile uint64_t *words)
{
	for (int i = 0; i < 200; i++) {
		volatile uint64_t *word = &words[lrand48() % CONTROL_WORDS];

		*word = i % 2 ? random_word() : *word ^ UINT64_C(1) << lrand48() % 64;
		emit(20);
		if (i % 10 == 0)
			usleep(100);
	}
}

/* Returns the number of rings that it found. */
static long scribble(long seed)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[PATH_MAX];
	long count = 0;
	void *start;

	srand48(seed);
	while (fgets(line, sizeof(line), maps)) {
		if (strstr(line, "memfd:lttng-ust-ring") && strstr(line, " rw-s 00000000 ") &&
		    sscanf(line, "%p", &start) == 1) {
			scribble_on(start);
			count++;
		}
	}
	fclose(maps);
	return count;
}

static long tell_pid(long unused)
{
	(void)unused;
	return getpid();
}

static long raise_signal(long number)
{
	return raise((int)number);
}

static long obey(const char *verb, long number)
{
	static const struct {
		const char *verb;
		long (*action)(long);
	} commands[] = {
		{"emit", emit},        {"cpu", claim_cpu},      {"portable", go_portable},
		{"kill", kill_victim}, {"stop", stop_victim},   {"scribble", scribble},
		{"pid", tell_pid},     {"raise", raise_signal},
	};

	for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); i++) {
		if (!strcmp(verb, commands[i].verb))
			return commands[i].action(number);
	}
	abort();
}

int main(void)
{
	cpu_set_t one;
	char verb[16];
	long number;

	vdso_start = getauxval(AT_SYSINFO_EHDR);
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	sched_setaffinity(0, sizeof(one), &one);
	victim_count = mmap(NULL, sizeof(*victim_count), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	while (scanf("%15s %ld", verb, &number) == 2) {
		printf("%ld\n", obey(verb, number));
		fflush(stdout);
	}
	for (int i = 0; i < STOPPED_AT_ONCE; i++)
		release(stopped[i], SIGKILL);
	return 0;
}
