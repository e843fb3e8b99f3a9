/* The processor's counter as a trace clock: x86-64's TSC, or Arm's generic timer. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "liblttng-ust-common/internal.h"

/* Each end of the interval is good to about 20 ns, so this gives 5 parts in a million. */
#define CALIBRATION_NS 8000000

struct sample {
	uint64_t ticks;
	uint64_t ns;
};

static uint64_t frequency;

static uint64_t tsc_read(void)
{
	return processor_counter();
}

/* Of several tries, keeps the one that was least disturbed. */
static struct sample take_sample(void)
{
	uint64_t narrowest = UINT64_MAX;
	struct sample best = {0};

	for (int i = 0; i < 64; i++) {
		uint64_t before = clock_counter_in_order(), width;
		struct timespec now;

		clock_gettime(CLOCK_MONOTONIC, &now);
		width = clock_counter_in_order() - before;
		if (width < narrowest) {
			narrowest = width;
			best.ticks = before + width / 2;
			best.ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
		}
	}
	return best;
}

static void calibrate(void)
{
	struct timespec left = {0, CALIBRATION_NS};
	struct sample first = take_sample(), last;

	while (nanosleep(&left, &left) && errno == EINTR)
		;
	last = take_sample();
	frequency = (uint64_t)((unsigned __int128)(last.ticks - first.ticks) * 1000000000 /
			       (last.ns - first.ns));
}

/* Only daemons ask, so an application never pays for the calibration. */
static uint64_t tsc_freq(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (processor_counter_hz())
		return processor_counter_hz();
	pthread_once(&once, calibrate);
	return frequency;
}

static const char *tsc_name(void)
{
	return "tsc";
}

static const char *tsc_description(void)
{
	return PROCESSOR_COUNTER_TITLE;
}

const char *lttng_ust_trace_clock_tsc_problem(void)
{
	char sources[256] = " ";
	int fd, mode = PR_TSC_ENABLE;
	ssize_t length;

	if (!PROCESSOR_HAS_COUNTER)
		return "only the counters of x86-64 and aarch64 are read";
	prctl(PR_GET_TSC, &mode, 0, 0, 0);
	if (mode != PR_TSC_ENABLE)
		return "this process is not allowed to read the counter";
	fd = open("/sys/devices/system/clocksource/clocksource0/available_clocksource",
		  O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return "/sys does not say whether the kernel trusts the counter";
	length = read(fd, sources + 1, sizeof(sources) - 2);
	close(fd);
	/* The kernel withdraws a counter that drifts or differs between CPUs. */
	if (length <= 0 || !(strstr(sources, " " PROCESSOR_COUNTER_SOURCE " ") ||
			     strstr(sources, " " PROCESSOR_COUNTER_SOURCE "\n")))
		return "the kernel does not trust the counter: it is not among its clock sources";
	return NULL;
}

int lttng_ust_trace_clock_use_tsc(void)
{
	static const struct lttng_trace_clock tsc = {tsc_read, tsc_freq, NULL, tsc_name,
						     tsc_description};
	const char *problem = lttng_ust_trace_clock_tsc_problem();

	return problem ? clock_refuse(problem) : clock_publish(&tsc, CLOCK_KIND_TSC);
}
