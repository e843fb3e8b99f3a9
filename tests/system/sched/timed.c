/*
 * Spans whose true times are known. Its steps:
 *   burn=MS   uses that much of the CPU        nap=MS     sleeps, in five parts
 *   lock=MS   waits for a holder that sleeps   share=MS   burns beside a thread on the same CPU
 *   nest=N    naps 1 ms at each of N levels    bounce=N   sleeps and wakes that often
 *   fork      goes on in a child               pause      prints its ID and waits for a line
 */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include <lttng/marker.h>

#include "tests/support/check.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t ping, pong;
static long amount;

static long cpu_us(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static void spin(void)
{
	for (const long end_us = cpu_us() + amount * 1000; cpu_us() < end_us;)
		;
}

static void burn(void)
{
	lttng_ust_span(timed, burn, "ms=%ld", amount);
	spin();
}

static void nap(void)
{
	lttng_ust_span(timed, nap, "ms=%ld", amount);
	for (int i = 0; i < 5; i++)
		usleep(amount * 200);
}

static void *hold(void *unused)
{
	pthread_mutex_lock(&mutex);
	sem_post(&ping);
	/* glibc's mark of a mutex that has a waiter. */
	while (__atomic_load_n(&mutex.__data.__lock, __ATOMIC_RELAXED) != 2)
		usleep(100);
	usleep(amount * 1000);
	pthread_mutex_unlock(&mutex);
	return unused;
}

static void lock(void)
{
	pthread_t holder;

	CHECK(!pthread_create(&holder, NULL, hold, NULL) && !sem_wait(&ping));
	{
		lttng_ust_span(timed, lock, "ms=%ld", amount);
		pthread_mutex_lock(&mutex);
	}
	pthread_mutex_unlock(&mutex);
	pthread_join(holder, NULL);
}

static void *compete(void *unused)
{
	lttng_ust_span(timed, share, "ms=%ld", amount);
	spin();
	return unused;
}

static void keep_to_one_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	CHECK(!sched_setaffinity(0, sizeof(cpus), &cpus));
}

static void share(void)
{
	pthread_t rival;

	keep_to_one_cpu();
	CHECK(!pthread_create(&rival, NULL, compete, NULL));
	compete(NULL);
	pthread_join(rival, NULL);
}

static void nest(void)
{
	lttng_ust_span(timed, nest, "odd=%ld", amount % 2);
	usleep(1000);
	if (--amount)
		nest();
}

static void *answer(void *unused)
{
	for (long i = 0; i < amount; i++)
		CHECK(!sem_wait(&ping) && !sem_post(&pong));
	return unused;
}

static void bounce(void)
{
	pthread_t partner;

	lttng_ust_span(timed, bounce, "count=%ld", amount);
	keep_to_one_cpu();
	CHECK(!pthread_create(&partner, NULL, answer, NULL));
	for (long i = 0; i < amount; i++)
		CHECK(!sem_post(&ping) && !sem_wait(&pong));
	pthread_join(partner, NULL);
}

static void go_on_in_child(void)
{
	int status;

	if (fork())
		exit(wait(&status) < 0 || status);
}

static void await_line(void)
{
	printf("%d\n", getpid());
	fflush(stdout);
	getchar();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*take)(void);
	} steps[] = {{"burn", burn},           {"nap", nap},         {"lock", lock},
		     {"share", share},         {"nest", nest},       {"bounce", bounce},
		     {"fork", go_on_in_child}, {"pause", await_line}};

	sem_init(&ping, 0, 0);
	sem_init(&pong, 0, 0);
	lttng_ust_span(timed, all, "steps=%d", argc - 1);
	for (int i = 1; i < argc; i++) {
		amount = strtol(argv[i] + strcspn(argv[i], "0123456789"), NULL, 10);
		for (size_t j = 0; j < sizeof(steps) / sizeof(*steps); j++) {
			if (!strncmp(argv[i], steps[j].name, strlen(steps[j].name)))
				steps[j].take();
		}
	}
	return 0;
}
