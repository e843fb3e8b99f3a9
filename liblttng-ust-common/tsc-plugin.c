/* liblttng-ust-clock-tsc.so: selects the time stamp counter through LTTNG_UST_CLOCK_PLUGIN. */
#include <lttng/ust-clock.h>

void lttng_ust_clock_plugin_init(void)
{
	lttng_ust_trace_clock_use_tsc();
}
