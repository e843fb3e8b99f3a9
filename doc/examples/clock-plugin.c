/*
 * A trace clock: CLOCK_BOOTTIME, which goes on while the machine sleeps, in ticks of TICK_HZ.
 *
 *   cc -shared -fPIC clock-plugin.c -o clock-plugin.so $(pkg-config --cflags --libs lttng-ust)
 *   lttng-ust record --clock ./clock-plugin.so -- ./program
 */
#include <time.h>

#include <lttng/ust-clock.h>

#ifndef TICK_HZ
#define TICK_HZ 1000000
#endif

/* Runs for each event, perhaps in a signal handler. */
static uint64_t boot_read(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return (uint64_t)now.tv_sec * TICK_HZ + (uint64_t)now.tv_nsec * TICK_HZ / 1000000000;
}

static uint64_t boot_freq(void)
{
	return TICK_HZ;
}

static const char *boot_name(void)
{
	return "boottime";
}

static const char *boot_description(void)
{
	return "Time since boot, with sleep";
}

/* With no uuid callback, the clock takes the machine's boot id. */
void lttng_ust_clock_plugin_init(void)
{
	lttng_ust_trace_clock_set_name_cb(boot_name);
	lttng_ust_trace_clock_set_description_cb(boot_description);
	lttng_ust_trace_clock_set_freq_cb(boot_freq);
	lttng_ust_trace_clock_set_read64_cb(boot_read);
	lttng_ust_enable_trace_clock_override();
}
