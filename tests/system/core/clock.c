/* Emits the wall clock just before and after an event, with pauses of the given lengths in ms. */
#include <time.h>

#include "program.h"

static long wall_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		usleep((useconds_t)number(argv[i]) * 1000);
		lttng_ust_tracepoint(core, number, wall_ns());
		lttng_ust_tracepoint(core, number, wall_ns());
	}
	return 0;
}
