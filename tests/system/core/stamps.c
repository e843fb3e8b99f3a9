/*
 * usage: stamps COUNT PAUSE_US...
 *
 * After each pause, emits COUNT events that hold CLOCK_MONOTONIC, moving to another CPU now and
 * then.
 */
#include <sched.h>
#include <time.h>

#include "program.h"

static long monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* Fails for a CPU that is not ours, which is as good as staying. */
static void move_on(void)
{
	cpu_set_t next;

	CPU_ZERO(&next);
	CPU_SET((sched_getcpu() + 1) % sysconf(_SC_NPROCESSORS_ONLN), &next);
	sched_setaffinity(0, sizeof(next), &next);
}

int main(int argc, char **argv)
{
	for (int pause = 2; pause < argc; pause++) {
		usleep((useconds_t)number(argv[pause]));
		for (long i = number(argv[1]); i > 0; i--) {
			lttng_ust_tracepoint(core, number, monotonic_ns());
			if (i % 16 == 0)
				move_on();
		}
	}
	return 0;
}
