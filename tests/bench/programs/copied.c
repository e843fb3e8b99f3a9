/* The marker of events.c, from the copied header. It takes the same arguments. */
#include <stdio.h>

#include "lttng-marker.h"
#include "timing.h"

static __attribute__((noinline, aligned(64))) void loop(int count)
{
	for (int i = 0; i < count; i++)
		lttng_ust_marker(bench, marker, "id %d ratio %f path %s", i, 0.25, BENCH_TEXT);
}

int main(int argc, char **argv)
{
	for (int batch = argc > 3 ? number(argv[3]) : 0; batch > 0; batch--) {
		const int count = number(argv[2]);
		const int64_t start = clock_ns(CLOCK_PROCESS_CPUTIME_ID);

		loop(count);
		printf("%.3f\n", (double)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start) / count);
	}
	return 0;
}
