#include "cli/record/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/allocate.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "common/base/monotonic.h"

#define PLUGIN_VARIABLE "LTTNG_UST_CLOCK_PLUGIN"
#define YEAR_S (UINT64_C(365) * 24 * 3600)
#define CENTURY_S (100 * YEAR_S)
#define MAX_START_S (INT64_MAX / 1000000000 - YEAR_S)
/* Of this many tries at a pair, the one that was least disturbed is kept. */
#define PAIR_TRIES 4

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

static struct tick_pair read_pair(void)
{
	uint64_t narrowest = UINT64_MAX;
	struct tick_pair best = {0};

	for (int i = 0; i < PAIR_TRIES; i++) {
		const uint64_t before = clock_counter_in_order(), ns = monotonic_ns();
		const uint64_t width = clock_counter_in_order() - before;

		if (width <= narrowest) {
			narrowest = width;
			best = (struct tick_pair){before + width / 2, ns};
		}
	}
	return best;
}

static void *keep_sampling(void *map)
{
	for (;;) {
		nanosleep(&(struct timespec){.tv_nsec = TICKS_PERIOD_NS}, NULL);
		tick_map_sample(map);
	}
	return NULL;
}

/* The map and its thread last as long as the process. */
static bool use_counter(struct trace_clock *clock)
{
	sigset_t all, before;
	pthread_t thread;
	int error;

	clock->source = lttng_ust_private_clock_of(CLOCK_FINGERPRINT_TSC);
	clock->ticks = must(tick_map_create(read_pair));
	clock->latest_time = clock_now(clock->source) + (UINT64_MAX - clock_now(clock->source)) / 2;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(&thread, NULL, keep_sampling, clock->ticks);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (error)
		cli_message("cannot start the clock's thread: %s", strerror(error));
	else
		pthread_detach(thread);
	return !error;
}

static bool choose_source(struct trace_clock *clock, const char *choice, bool wants_fast)
{
	const char *problem;

	clock->source = lttng_ust_clock_source();
	clock->ticks = NULL;
	if (clock->source->kind != CLOCK_KIND_MONOTONIC || (choice && !wants_fast))
		return true;
	problem = lttng_ust_trace_clock_tsc_problem();
	if (problem && wants_fast)
		cli_message("--clock monotonic-fast cannot be used: %s; use --clock monotonic",
			    problem);
	return problem ? !wants_fast : use_counter(clock);
}

bool clock_adopt(struct trace_clock *clock, const char *choice, const char *library_folder)
{
	const bool wants_fast = choice && !strcasecmp(choice, "monotonic-fast");
	const bool wants_monotonic = wants_fast || (choice && !strcasecmp(choice, "monotonic"));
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
	clock->calls = lttng_ust_trace_clock_current();
	if (wants_monotonic && strcmp(clock->calls->name(), "monotonic") != 0) {
		cli_message("--clock %s conflicts with the clock '%s' in LD_PRELOAD", choice,
			    clock->calls->name());
		return false;
	}
	if (clock->calls->uuid(clock->uuid))
		clock->uuid[0] = '\0';
	clock->uuid[sizeof(clock->uuid) - 1] = '\0';
	latest = clock->calls->read64();
	if (latest / clock->calls->freq() > MAX_START_S) {
		cli_message(
			"the clock '%s' reads more than 2^63 ns less a year, which readers cannot "
			"convert; have its read64 callback subtract a fixed start",
			clock->calls->name());
		return false;
	}
	latest += (unsigned __int128)clock->calls->freq() * CENTURY_S;
	clock->latest_time = latest < UINT64_MAX ? latest : UINT64_MAX - 1;
	return choose_source(clock, choice, wants_fast);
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

void clock_report(const struct trace_clock *clock, uint64_t doubtful_count, uint64_t last_time)
{
	const uint64_t now = clock->calls->read64();

	if (!clock->ticks && last_time > now && last_time - now > clock->calls->freq() / 1000)
		cli_message(
			"the clock '%s' went back or wrapped around, so the times of later events "
			"stand still; its read64 callback must only grow",
			clock->calls->name());
	else if (clock->ticks && tick_map_has_restarted(clock->ticks))
		cli_message(
			"the processor's counter went back, as it may in a suspend, so the times "
			"of later events stand still; --clock monotonic is exact");
	else if (doubtful_count)
		cli_message("the time of %s event%s may be off by more than %d us: the clock "
			    "jumped, as in a suspend, or changed its rate while the recorder could "
			    "not run; --clock monotonic is exact",
			    grouped(doubtful_count).text, plural(doubtful_count),
			    TICKS_ACCURACY_NS / 1000);
}
