/* usage: tracy COUNT BATCHES. Times Tracy messages as events.c times events. */
#include <stdio.h>
#include <string.h>

#include "timing.h"

/* What TracyCMessage() expands to. */
void ___tracy_emit_message(const char *text, size_t size, int32_t stack_depth);

int main(int argc, char **argv)
{
	int count = argc > 2 ? number(argv[1]) : 0;

	for (int batch = count ? number(argv[2]) : 0; batch > 0; batch--) {
		int64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		for (int i = 0; i < count; i++)
			___tracy_emit_message(BENCH_TEXT, strlen(BENCH_TEXT), 0);
		printf("%.3f\n", (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / count);
	}
	return 0;
}
