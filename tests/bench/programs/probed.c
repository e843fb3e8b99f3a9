/*
 * `probed N` calls work() N times and prints the thread's CPU nanoseconds for each call.
 *
 *   lttng-ust record --probe work@both -- probed N
 *   uftrace record --no-libcall -P work probed N
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile long total;

long work(long value, const char *text);

/* Long enough, and with a plain enough start, for both tools to patch. */
__attribute__((noinline)) long work(long value, const char *text)
{
	volatile long local = value + text[0];

	total += local;
	return local * 3 + 1;
}

static double cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
	long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
	/* On the heap, which is the hardest place to read safely. */
	char *text = strdup("/api/v1/users");
	double start = cpu_ns();

	if (count <= 0 || !text) {
		free(text);
		fprintf(stderr, "usage: probed N\n");
		return 2;
	}
	for (long i = 0; i < count; i++)
		work(i, text);
	printf("%.2f\n", (cpu_ns() - start) / (double)count);
	free(text);
	return 0;
}
