/* The program that the recorder's tests record. Its arguments are steps, run in order. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "subject-tp.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include <lttng/ust-event.h>

#define THREADS 8

static atomic_long attempted;
static int next_small;

static void small(long count)
{
	for (long i = 0; i < count; i++, next_small++)
		lttng_ust_tracepoint(rec, small, next_small);
	attempted += count;
}

static void text(long length)
{
	char *letters = calloc(length + 1, 1);

	lttng_ust_tracepoint(rec, text, memset(letters, 'x', length));
	free(letters);
	attempted++;
}

static void *write_numbered(void *count)
{
	const uint32_t writer = gettid();

	for (long n = 0; n < *(long *)count; n++)
		lttng_ust_tracepoint(rec, numbered, writer, n);
	attempted += *(long *)count;
	return NULL;
}

static void threads(long count)
{
	pthread_t ids[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&ids[i], NULL, write_numbered, &count);
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);
}

/* Writes bursts until standard input ends. */
static void bursts(long size)
{
	uint32_t n = 0;

	do {
		for (long i = 0; i < size; i++, n++)
			lttng_ust_tracepoint(rec, numbered, getpid(), n);
	} while (!poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 1));
	attempted += n;
}

static void on_alarm(int number)
{
	static __thread uint32_t next;
	const uint32_t n = next++;

	(void)number;
	lttng_ust_tracepoint(rec, numbered, gettid() | 1u << 31, n);
	attempted++;
}

/* 0 stops the timer, and blocks a signal that is still on its way. */
static void alarm_us(long period)
{
	const struct timeval interval = {0, period};
	sigset_t alarms;

	sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART},
		  NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);
	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	pthread_sigmask(period ? SIG_UNBLOCK : SIG_BLOCK, &alarms, NULL);
}

/* Declares that many events at run time, as one provider, and emits each. */
static void declare(long count)
{
	static const struct lttng_ust_schema_field field = {
		.name = "n", .kind = LTTNG_UST_KIND_INTEGER, .size = 4};
	static struct lttng_ust_provider provider = {.struct_size = sizeof(provider)};
	static struct lttng_ust_event events[70000], *pointers[70000];
	static char names[70000][32];

	for (long i = 0; i < count; i++) {
		snprintf(names[i], sizeof(names[i]), "many:e%ld", i);
		events[i].schema = (struct lttng_ust_schema_event){names[i], &field, 1, 13, NULL};
		pointers[i] = &events[i];
	}
	provider.event_count = count;
	provider.events = pointers;
	if (lttng_ust_provider_register(&provider))
		abort();
	for (long i = 0; i < count; i++)
		lttng_ust_event_emit(&events[i], &(union lttng_ust_value){.s = i});
}

static void for_each_buffer(void (*spoil)(char *start, size_t size, long argument), long argument)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[512], *start, *end;

	while (fgets(line, sizeof(line), maps)) {
		if (strstr(line, "memfd:") && strstr(line, " rw-s ") &&
		    sscanf(line, "%p-%p", (void **)&start, (void **)&end) == 2)
			spoil(start, end - start, argument);
	}
	fclose(maps);
}

static void overwrite_text(char *start, size_t size, long byte)
{
	start = memmem(start, size, "xxxxxxxx", 8);
	if (start)
		memset(start, byte, 64);
}

/* Overwrites the string that `text` recorded, and the events after it. */
static void scribble(long byte)
{
	for_each_buffer(overwrite_text, byte);
}

/* Most of a buffer is zeros, so this aims at the words that are in use. */
static void change_words(char *start, size_t size, long one_in)
{
	for (size_t off = 0; off < size; off += sizeof(uint64_t)) {
		if (*(uint64_t *)(start + off) && random() % one_in == 0)
			start[off + random() % sizeof(uint64_t)] = random();
	}
}

static void garble(long seed)
{
	srandom(seed);
	for_each_buffer(change_words, 1 + seed % 16);
}

static void sleep_ms(long ms)
{
	usleep(ms * 1000);
}

/* Prints the process's ID, then waits for a line or for the end of standard input. */
static void pause_here(long unused)
{
	char line[16];

	(void)unused;
	printf("%d\n", getpid());
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		clearerr(stdin);
}

static void report(long unused)
{
	(void)unused;
	fprintf(stderr, "attempted %ld\n", (long)attempted);
}

static void leave_to_child(long unused)
{
	(void)unused;
	if (fork())
		exit(0);
	setsid();
}

static void die(long number)
{
	raise(number);
}

static void quit(long status)
{
	exit(status);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(long);
	} steps[] = {{"small", small},       {"text", text},      {"threads", threads},
		     {"bursts", bursts},     {"alarm", alarm_us}, {"declare", declare},
		     {"scribble", scribble}, {"sleep", sleep_ms}, {"pause", pause_here},
		     {"report", report},     {"raise", die},      {"detach", leave_to_child},
		     {"garble", garble},     {"exit", quit}};

	for (int i = 1; i < argc; i++) {
		const size_t length = strcspn(argv[i], "=");
		size_t step = 0;

		while (strncmp(steps[step].name, argv[i], length) != 0) {
			if (++step == sizeof(steps) / sizeof(steps[0]))
				abort();
		}
		steps[step].run(argv[i][length] ? strtol(argv[i] + length + 1, NULL, 0) : 0);
	}
	return 0;
}
