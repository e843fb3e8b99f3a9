/* The `main` of the start-up measurements; see launch.c. */
#include <stdio.h>
#include <string.h>

#include "timing.h"

/* Generated beside the providers. It fires each tracepoint once. */
void fire_all(void) __attribute__((weak));

static long kilobytes(const char *label)
{
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	char line[256];
	long value = -1;

	while (file && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, label, strlen(label)))
			value = number(line + strlen(label));
	}
	if (file)
		fclose(file);
	return value;
}

int main(int argc, char **argv)
{
	int64_t took;

	if (fire_all)
		fire_all();
	took = clock_ns(CLOCK_MONOTONIC) - (argc > 1 ? strtoll(argv[1], NULL, 10) : 0);
	printf("%lld %ld %ld\n", (long long)took, kilobytes("Rss:"), kilobytes("Anonymous:"));
	return 0;
}
