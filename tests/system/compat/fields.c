/*
 * fields             emits each event of fields-tp.h with ordinary and extreme values
 * fields nest N      emits an event from within a field of another, N levels deep
 * fields storm N     emits N events on each of many threads, and more from a signal handler
 * fields reload SO   opens and closes a provider many times, while another thread emits
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#define LTTNG_UST_TRACEPOINT_DEFINE
#include "fields-tp.h"

#define WAVES 40
#define THREADS 4

static int per_thread;
static int from_handler;

int descend(int levels)
{
	if (levels > 0)
		lttng_ust_tracepoint(fields, nested, levels);
	return levels;
}

static void emit_all(void)
{
	static const int64_t numbers[] = {0, 1, -1, 300, INT32_MIN, INT64_MAX / 4};
	/* Around the end of a stage's own room, and far beyond. */
	static const unsigned int counts[] = {0, 3, 70, 85, 86, 87, 88, 89, 90, 91, 92, 100, 5000};
	static int32_t items[5000];
	static char long_text[3000];

	lttng_ust_tracepoint(fields, empty);
	for (size_t i = 0; i < sizeof(numbers) / sizeof(numbers[0]); i++)
		lttng_ust_tracepoint(fields, numbers, numbers[i], (double)i * -1.25);
	memset(long_text, 'x', sizeof(long_text) - 1);
	lttng_ust_tracepoint(fields, texts, "plain", "exactly", 7);
	lttng_ust_tracepoint(fields, texts, NULL, "ab\0cdefg", 8);
	lttng_ust_tracepoint(fields, texts, "z", "caf\xc3\xa9 noir", 1);
	lttng_ust_tracepoint(fields, texts, long_text, long_text, 1000);
	for (int i = 0; i < 5000; i++)
		items[i] = i * 3 - 4;
	for (size_t i = 0; i < sizeof(counts) / sizeof(counts[0]); i++)
		lttng_ust_tracepoint(fields, lists, items, counts[i]);
	for (int colour = -2; colour < 12; colour += 3)
		lttng_ust_tracepoint(fields, wall, colour);
	lttng_ust_tracepoint(fields, door, 2);
	descend(3);
}

static void emit_checkable(int value)
{
	lttng_ust_tracepoint(fields, numbers, value, value);
}

static void on_alarm(int number)
{
	emit_checkable(-number);
	__atomic_add_fetch(&from_handler, 1, __ATOMIC_RELAXED);
}

static void mask_alarm(int how)
{
	sigset_t alarm;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	pthread_sigmask(how, &alarm, NULL);
}

static void *emit_many(void *unused)
{
	mask_alarm(SIG_UNBLOCK);
	for (int i = 0; i < per_thread; i++)
		emit_checkable(i);
	mask_alarm(SIG_BLOCK);
	return unused;
}

/* More threads come and go than the tracer first has room for. Prints the events emitted. */
static void storm(void)
{
	const struct itimerval often = {{0, 50}, {0, 50}};
	pthread_t threads[THREADS];

	sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
	mask_alarm(SIG_BLOCK);
	setitimer(ITIMER_REAL, &often, NULL);
	for (int wave = 0; wave < WAVES; wave++) {
		for (int i = 0; i < THREADS; i++)
			pthread_create(&threads[i], NULL, emit_many, NULL);
		for (int i = 0; i < THREADS; i++)
			pthread_join(threads[i], NULL);
	}
	printf("%d\n", WAVES * THREADS * per_thread + from_handler);
}

static void *emit_forever(void *unused)
{
	for (;;)
		emit_checkable(1);
	return unused;
}

static void reload(const char *provider)
{
	pthread_t thread;

	pthread_create(&thread, NULL, emit_forever, NULL);
	for (int round = 0; round < WAVES; round++) {
		void *handle = dlopen(provider, RTLD_NOW);

		if (!handle)
			abort();
		lttng_ust_tracepoint(fields, wall, 1);
		dlclose(handle);
		lttng_ust_tracepoint(fields, door, 1);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		emit_all();
	} else if (strcmp(argv[1], "nest") == 0) {
		descend((int)strtol(argv[2], NULL, 10));
		descend(1);
	} else if (strcmp(argv[1], "reload") == 0) {
		reload(argv[2]);
	} else {
		per_thread = (int)strtol(argv[2], NULL, 10);
		storm();
	}
	return 0;
}
