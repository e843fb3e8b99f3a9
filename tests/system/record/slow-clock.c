/* A clock plugin that counts microseconds. */
#include <time.h>

#include <lttng/ust-clock.h>

static uint64_t read_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static uint64_t frequency(void)
{
	return 1000000;
}

static const char *name(void)
{
	return "slow";
}

void lttng_ust_clock_plugin_init(void)
{
	lttng_ust_trace_clock_set_read64_cb(read_clock);
	lttng_ust_trace_clock_set_freq_cb(frequency);
	lttng_ust_trace_clock_set_name_cb(name);
	lttng_ust_trace_clock_set_description_cb(name);
	lttng_ust_enable_trace_clock_override();
}
