/*
 * usage: probed COUNT BATCHES
 *
 * Calls work() BATCHES times COUNT times, and prints each batch's CPU nanoseconds for one call.
 */
#include <stdio.h>
#include <string.h>

#include "timing.h"

static volatile long total;

long work(long value, const char *text);

/* Long enough, and with a plain enough start, for both tools to patch. */
__attribute__((noinline)) long work(long value, const char *text)
{
	volatile long local = value + text[0];

	total += local;
	return local * 3 + 1;
}

int main(int argc, char **argv)
{
	/* On the heap, which is the hardest place to read safely. */
	char *text = strdup(BENCH_TEXT);

	for (int batch = text && argc == 3 ? number(argv[2]) : 0; batch > 0; batch--) {
		const int count = number(argv[1]);
		const int64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		for (long i = 0; i < count; i++)
			work(i, text);
		printf("%.3f\n", (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / count);
	}
	free(text);
	return 0;
}
