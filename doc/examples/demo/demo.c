/*
 * Two processes of three threads each count prime numbers, and trace their work.
 *
 *   cc -I. demo.c -pthread $(pkg-config --cflags --libs lttng-ust) -o demo
 *   lttng-ust record -o trace -- ./demo
 *   lttng-ust view trace
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "demo-tp.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/marker.h>

#define THREADS 3
#define SHARE 50000

struct search {
	pthread_t thread;
	const char *role;
	int first;
	int primes;
};

static bool is_prime(int number)
{
	for (int divisor = 2; divisor * divisor <= number; divisor++) {
		if (number % divisor == 0)
			return false;
	}
	return number > 1;
}

static void *count_primes(void *argument)
{
	struct search *search = argument;
	const int last = search->first + SHARE - 1;

	lttng_ust_tracepoint(demo, search_begin, search->role, search->first, last);
	for (int number = search->first; number <= last; number++)
		search->primes += is_prime(number);
	lttng_ust_tracepoint(demo, search_end, search->primes);
	return NULL;
}

static int search_in_threads(const char *role, int first)
{
	struct search searches[THREADS];
	int started = 0, primes = 0;

	for (; started < THREADS; started++) {
		struct search *search = &searches[started];

		*search = (struct search){.role = role, .first = first + started * SHARE};
		if (pthread_create(&search->thread, NULL, count_primes, search))
			break;
	}
	for (int i = 0; i < started; i++) {
		pthread_join(searches[i].thread, NULL);
		primes += searches[i].primes;
	}
	/* A marker needs no declaration: its format gives the fields `role` and `found`. */
	lttng_ust_marker(demo, done, "role %s found %d primes", role, primes);
	return started == THREADS ? 0 : 1;
}

int main(void)
{
	const pid_t child = fork();
	int failed, status;

	if (child < 0)
		return 1;
	if (child == 0)
		return search_in_threads("child", THREADS * SHARE);
	lttng_ust_marker(demo, forked, "child %d", (int)child);
	failed = search_in_threads("parent", 0);
	return waitpid(child, &status, 0) < 0 || status || failed;
}
