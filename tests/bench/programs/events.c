/*
 * usage: events KIND COUNT BATCHES [THREADS|latency]
 *
 * Emits BATCHES times COUNT events and prints each batch's CPU nanoseconds for one event, or
 * with `latency` its 99.9th percentile, clock reading included.
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <lttng/tracef.h>
#ifndef PEER
#include <lttng/marker.h>
#endif

#include "bench-tp.h"
#include "timing.h"

#define LOOP(name, statement) \
	static __attribute__((noinline, aligned(64))) void name(int count) \
	{ \
		struct request request = {0, 4096, 0.25, 0x7f0012345678, BENCH_TEXT}; \
		(void)request; \
		for (int i = 0; i < count; i++) { \
			statement; \
		} \
	}

/* clang-format off */
LOOP(one, lttng_ust_tracepoint(bench, one, i))
LOOP(five, request.id = i; lttng_ust_tracepoint(bench, five, &request))
LOOP(late, request.id = i; lttng_ust_tracepoint(bench, late, &request))
LOOP(printed, lttng_ust_tracef("id %d ratio %f path %s", i, request.ratio, request.path))
LOOP(gettime, clock_ns(CLOCK_MONOTONIC))
#ifndef PEER
LOOP(nested, request.id = i; lttng_ust_tracepoint(bench, nested, &request))
LOOP(marker, lttng_ust_marker(bench, marker, "id %d ratio %f path %s", i, request.ratio,
			      request.path))
#endif
#ifdef __x86_64__
LOOP(rdtsc, __asm__ volatile("rdtsc" : : : "eax", "edx"))
#endif

static const struct kind {
	const char *name;
	void (*loop)(int count);
} kinds[] = {
	{"one", one}, {"five", five}, {"late", late}, {"tracef", printed}, {"gettime", gettime},
#ifndef PEER
	{"nested", nested}, {"marker", marker},
#endif
#ifdef __x86_64__
	{"rdtsc", rdtsc},
#endif
	{NULL, NULL},
}, *kind = kinds;
/* clang-format on */

static int count;

static void *run_share(void *share)
{
	kind->loop(*(const int *)share);
	return NULL;
}

static double cpu_time(int threads)
{
	int64_t start = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	int share = count / threads;
	pthread_t others[threads];

	for (int i = 1; i < threads; i++) {
		if (pthread_create(&others[i], NULL, run_share, &share))
			abort();
	}
	kind->loop(count - share * (threads - 1));
	for (int i = 1; i < threads; i++)
		pthread_join(others[i], NULL);
	return (double)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start) / count;
}

/* Events are 1 us apart, so that packets end and readers wake as they do in service. */
static double tail_latency(void)
{
	static int histogram[100000];
	int slowest = sizeof(histogram) / sizeof(histogram[0]) - 1, ns = slowest;

	memset(histogram, 0, sizeof(histogram));
	for (int i = 0; i < count; i++) {
		int64_t start = clock_ns(CLOCK_MONOTONIC), took;

		kind->loop(1);
		took = clock_ns(CLOCK_MONOTONIC) - start;
		histogram[took < slowest ? took : slowest]++;
		while (clock_ns(CLOCK_MONOTONIC) - start < 1000)
			;
	}
	for (int above = histogram[ns]; above <= count / 1000; above += histogram[ns])
		ns--;
	return ns;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 4 ? argv[4] : "1";

	while (argc > 3 && kind->name && strcmp(kind->name, argv[1]) != 0)
		kind++;
	if (argc < 4 || !kind->name)
		return 2;
	count = number(argv[2]);
	for (int batch = number(argv[3]); batch > 0; batch--)
		printf("%.3f\n",
		       strcmp(mode, "latency") != 0 ? cpu_time(number(mode)) : tail_latency());
	return 0;
}
