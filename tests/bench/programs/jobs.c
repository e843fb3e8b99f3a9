/*
 * `jobs flood N` does N empty jobs at once. `jobs drip N` emits N events some milliseconds apart,
 * each with the time of CLOCK_MONOTONIC.
 */
#include <string.h>
#include <unistd.h>

#include <lttng/marker.h>

#include "timing.h"

int main(int argc, char **argv)
{
	const long count = argc == 3 ? number(argv[2]) : 0;

	for (long n = 0; n < count && !strcmp(argv[1], "drip"); n++) {
		lttng_ust_marker(bench, drip, "at %ld", (long)clock_ns(CLOCK_MONOTONIC));
		usleep(3000 + n % 7 * 1000);
	}
	if (!count || strcmp(argv[1], "flood") != 0)
		return !count;
	for (long n = 0; n < count; n++) {
		lttng_ust_marker(bench, job_begin, "n %ld", n);
		lttng_ust_marker(bench, job_end, "n %ld", n);
	}
	return 0;
}
