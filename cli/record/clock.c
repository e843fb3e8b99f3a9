#include "cli/record/clock.h"

#include <stdlib.h>
#include <string.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"

#define PLUGIN_VARIABLE "LTTNG_UST_CLOCK_PLUGIN"
#define CENTURY_S (UINT64_C(100) * 365 * 24 * 3600)

/* The path is made absolute, since the command may change folder before it runs another. */
static void name_plugin(const char *choice, const char *library_folder)
{
	char *path;

	if (!strcasecmp(choice, "tsc"))
		path = format("%s/liblttng-ust-clock-tsc.so", library_folder);
	else
		path = realpath(choice, NULL) ?: must(strdup(choice));
	setenv(PLUGIN_VARIABLE, path, 1);
	free(path);
}

bool clock_adopt(struct trace_clock *clock, const char *choice, bool prefers_tsc,
		 const char *library_folder)
{
	const bool wants_monotonic = choice && !strcasecmp(choice, "monotonic");
	const char *plugin = choice ?: getenv(PLUGIN_VARIABLE);
	unsigned __int128 latest;

	if (wants_monotonic)
		unsetenv(PLUGIN_VARIABLE);
	else if (plugin && plugin[0])
		name_plugin(plugin, library_folder);
	if (lttng_ust_trace_clock_load()) {
		cli_message("the clock cannot be used, so nothing was started");
		return false;
	}
	if (prefers_tsc && !choice && !lttng_ust_trace_clock_tsc_problem() &&
	    !lttng_ust_trace_clock_use_tsc())
		name_plugin("tsc", library_folder);
	clock->calls = lttng_ust_trace_clock_current();
	if (wants_monotonic && strcmp(clock->calls->name(), "monotonic") != 0) {
		cli_message("--clock monotonic conflicts with the clock '%s' in LD_PRELOAD",
			    clock->calls->name());
		return false;
	}
	if (clock->calls->uuid(clock->uuid))
		clock->uuid[0] = '\0';
	clock->uuid[sizeof(clock->uuid) - 1] = '\0';
	latest = clock->calls->read64() + (unsigned __int128)clock->calls->freq() * CENTURY_S;
	clock->latest_time = latest < UINT64_MAX ? latest : UINT64_MAX - 1;
	return true;
}

void clock_describe(const struct trace_clock *clock, struct lttng_ust_ctl_metadata_info *info)
{
	uint64_t narrowest = UINT64_MAX;

	info->clock_name = clock->calls->name();
	info->clock_description = clock->calls->description();
	info->clock_uuid = clock->uuid[0] ? clock->uuid : NULL;
	info->clock_frequency = clock->calls->freq();
	/* The narrowest of several samples is the one that no preemption fell into. */
	for (int sample = 0; sample < 16; sample++) {
		const uint64_t before = clock->calls->read64();
		struct timespec wall_time;
		uint64_t width;

		clock_gettime(CLOCK_REALTIME, &wall_time);
		width = clock->calls->read64() - before;
		if (width <= narrowest) {
			narrowest = width;
			info->clock_value = width > INT64_MAX ? before : before + width / 2;
			info->wall_time = wall_time;
		}
	}
}
