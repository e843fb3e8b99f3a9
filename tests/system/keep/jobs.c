/*
 * usage: jobs STEP[=N]...
 *
 *   jobs=N   N short jobs                   slow=MS  a job that sleeps, with an event in its middle
 *   begin    the begin of a long wait       end      its end
 *   fail=N   an event with the code N       fill=N   N events of a kilobyte
 *   sleep=MS                                cpu=N    moves to that CPU, or one that exists
 *   wait     until a line comes             touch    creates the file "done"
 *   ticks=N  N events, 20 us apart, each between two readings of the clock that go to "ticks"
 */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lttng/marker.h>

#include "common/base/monotonic.h"

static long next_n;

static void job(long sleep_ms)
{
	const long n = next_n++;

	lttng_ust_marker(app, job_begin, "n %ld", n);
	if (sleep_ms) {
		usleep(sleep_ms * 500);
		lttng_ust_marker(app, middle, "n %ld", n);
		usleep(sleep_ms * 500);
	}
	lttng_ust_marker(app, job_end, "n %ld", n);
}

static void tick(long count)
{
	FILE *file = fopen("ticks", "a");

	for (; file && count--; next_n++) {
		const int64_t before_ns = monotonic_ns();

		lttng_ust_marker(app, tick, "n %ld", next_n);
		fprintf(file, "%ld %ld %ld\n", next_n, before_ns, monotonic_ns());
		while (monotonic_ns() < before_ns + 20000)
			;
	}
	if (file)
		fclose(file);
}

static void fill(long count)
{
	static char text[1000];

	memset(text, 'x', sizeof(text) - 1);
	for (; count--; next_n++)
		lttng_ust_marker(app, filler, "n %ld text %s", next_n, text);
}

static void move(long cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu % sysconf(_SC_NPROCESSORS_ONLN), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void take(const char *step, long n)
{
	if (!strcmp(step, "jobs"))
		while (n--)
			job(0);
	else if (!strcmp(step, "slow"))
		job(n);
	else if (!strcmp(step, "begin"))
		lttng_ust_marker(app, wait_begin, "id %ld", n);
	else if (!strcmp(step, "end"))
		lttng_ust_marker(app, wait_end, "id %ld", n);
	else if (!strcmp(step, "fail"))
		lttng_ust_marker(app, fail, "code %ld", n);
	else if (!strcmp(step, "fill"))
		fill(n);
	else if (!strcmp(step, "ticks"))
		tick(n);
	else if (!strcmp(step, "sleep"))
		usleep(n * 1000);
	else if (!strcmp(step, "cpu"))
		move(n);
	else if (!strcmp(step, "wait"))
		getchar();
	else if (strcmp(step, "touch") != 0 || fclose(fopen("done", "w")))
		abort();
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char *number = argv[i];
		const char *step = strsep(&number, "=");

		take(step, number ? strtol(number, NULL, 10) : 0);
	}
	return 0;
}
