#include "cli/record/outlet.h"

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/trace/state.h"

static bool add_live(struct outlet *outlet)
{
	outlet->live = live_start(outlet->options, outlet->sink);
	if (outlet->live)
		outlet->sink = live_sink(outlet->live);
	return outlet->live;
}

static bool add_trigger(struct outlet *outlet)
{
	const bool may_spill = outlet->has_trace && !outlet->options->max_size;

	if (outlet->has_trace)
		trace_state_add(outlet->trace.folder_fd, TRACE_TRIGGERED);
	outlet->trigger = trigger_start(outlet->options, outlet->sink,
					may_spill ? outlet->trace.folder_fd : -1);
	if (outlet->trigger)
		outlet->sink = trigger_sink(outlet->trigger);
	return outlet->trigger;
}

bool outlet_open(struct outlet *outlet, const struct options *options)
{
	*outlet =
		(struct outlet){.options = options, .has_trace = options->output || !options->live};
	if (outlet->has_trace) {
		if (!trace_create(&outlet->trace, options->output, options->command[0],
				  options->max_size))
			return false;
		outlet->sink = &outlet->trace.sink;
	}
	if ((!options->live || add_live(outlet)) &&
	    (!options->trigger_count || add_trigger(outlet)))
		return true;
	outlet_remove(outlet);
	return false;
}

void outlet_close(struct outlet *outlet, int signal_fd, bool has_uncounted, struct totals *totals)
{
	if (outlet->trigger)
		trigger_finish(outlet->trigger, totals);
	if (outlet->has_trace)
		trace_end(&outlet->trace, has_uncounted);
	totals->events -= outlet->trace.cap.removed_events;
	totals->left_out += outlet->trace.cap.removed_events;
	if (outlet->live)
		live_finish(outlet->live, signal_fd, totals);
}

bool outlet_report(const struct outlet *outlet)
{
	const struct cap *cap = &outlet->trace.cap;

	if (cap->removed_events && !outlet->options->quiet)
		cli_message("%s older event%s removed, to stay within %s",
			    grouped(cap->removed_events).text, plural(cap->removed_events),
			    byte_size(cap->limit).text);
	if (cap->was_exceeded)
		cli_message("the trace took more than %s, since the declarations and names of its "
			    "events leave no room; raise --max-size, or choose fewer with -e",
			    byte_size(cap->limit).text);
	return !outlet->trigger || trigger_report(outlet->trigger);
}

void outlet_remove(struct outlet *outlet)
{
	if (outlet->has_trace)
		trace_remove(&outlet->trace);
}
