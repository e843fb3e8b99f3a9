#include "cli/record/summary.h"

#include <stdlib.h>
#include <string.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/record/advice.h"

static void explain_loss(uint64_t count, const char *cause)
{
	if (count)
		cli_message("%s event%s lost: %s", grouped(count).text, plural(count), cause);
}

static void explain_losses(const struct service *service, const struct totals *totals)
{
	const struct options *options = service->options;
	char *full =
		format("the buffers were full; %sraise --subbuf-size (now %s) or --num-subbuf "
		       "(now %s)",
		       options->blocking || options->snapshot ? "" : "use --blocking, or ",
		       byte_size(options->subbuf_size).text, grouped(options->subbuf_count).text);
	char *too_big = format("larger than a sub-buffer; raise --subbuf-size (now %s)",
			       byte_size(options->subbuf_size).text);
	char *clock = format("a process lacked the recorder's clock, '%s'; keep "
			     "LTTNG_UST_CLOCK_PLUGIN in its environment, or use --clock monotonic",
			     lttng_ust_trace_clock_current()->name());

	explain_loss(totals->rings.lost[RING_LOSS_FULL], full);
	explain_loss(totals->rings.lost[RING_LOSS_TOO_BIG], too_big);
	explain_loss(totals->rings.lost[RING_LOSS_NO_MEMORY],
		     "the process had no memory to lay them out in");
	explain_loss(totals->rings.lost[RING_LOSS_CLOCK], clock);
	explain_loss(totals->rings.lost[RING_LOSS_UNDECLARED],
		     service->inventory->is_full
			     ? "no event ID was left past 65,535; choose fewer events with -e or -x"
			     : "the recorder could not declare them in the metadata");
	explain_loss(
		totals->rings.lost[RING_LOSS_UNANSWERED],
		"the recorder was stopped or too busy to answer when their provider was loaded; "
		"raise LTTNG_UST_REGISTER_TIMEOUT to make programs wait longer");
	explain_loss(totals->rings.lost[RING_LOSS_NO_DESCRIPTOR],
		     "the process had no descriptor left with which to declare them; raise its "
		     "`ulimit -n`");
	explain_loss(totals->rings.lost[RING_LOSS_UNREACHABLE],
		     "the process could no longer reach the recorder to declare them; load their "
		     "provider before it enters a sandbox or another network namespace");
	explain_loss(totals->rings.lost[RING_LOSS_UNFORMATTED],
		     "the C library could not format the message; a wide string must be valid in "
		     "the program's locale");
	explain_loss(totals->rings.lost[RING_LOSS_MALFORMED],
		     "their values were shorter than their declaration says; check the code that "
		     "stages them");
	explain_loss(totals->rings.lost[RING_LOSS_NESTED],
		     "they happened inside too many others, as when signal handlers interrupt one "
		     "another");
	explain_loss(totals->rings.lost[RING_LOSS_NO_RETURN_SLOT],
		     "probed functions were called from more than 65,535 places, so these returns "
		     "were not caught; probe fewer returns");
	explain_loss(totals->rings.lost[RING_LOSS_FOREIGN_CALLER],
		     "these returns led into a runtime's own code, which may look its return "
		     "addresses up, so they were left alone; probe such functions @entry only");
	explain_loss(totals->switches.lost,
		     "context switches that came faster than the recorder could write them; spans "
		     "that overlap them are left unpaired, so record without --sched, or on a less "
		     "busy machine");
	explain_loss(totals->lost_unwritten, "they could not be written");
	explain_loss(totals->lost_unshown, "standard output did not keep up; choose fewer with -e "
					   "or --filter, or keep them all with -o");
	explain_loss(totals->lost_damaged, "they were in the damaged part of a packet");
	free(full);
	free(too_big);
	free(clock);
}

static void report_incidents(const struct service *service, const struct totals *totals)
{
	const struct sink *sink = sink_last(service->inventory->sink);

	if (totals->damaged_packets)
		cli_message("%s damaged packet%s cut: a process wrote over the buffers",
			    grouped(totals->damaged_packets).text, plural(totals->damaged_packets));
	problems_report(service->problems);
	if (service->refused)
		cli_message("%u connection%s refused: from another user's process, or with a "
			    "wrong message",
			    service->refused, plural(service->refused));
	if (sink->name && sink->write_error && sink->write_error != SINK_GONE)
		cli_message("the trace is incomplete: %s; what was written can be read",
			    strerror(sink->write_error));
}

/* The options that can have left events out, as in "-x and --loglevel". */
static char *list_narrowing(const struct inventory *inventory, bool is_total)
{
	const struct options *options = inventory->options;
	const bool misses_all =
		options->events.count && !advice_any_matched(inventory, &options->events);
	struct words names = {0};
	char *list;

	if (misses_all || (options->events.count && !is_total))
		words_add(&names, strdup("-e"));
	if (!misses_all && advice_any_matched(inventory, &options->exclusions))
		words_add(&names, strdup("-x"));
	if (!misses_all && options->loglevel >= 0)
		words_add(&names, strdup("--loglevel"));
	list = words_join(&names, " and ");
	words_fini(&names);
	return list;
}

static void explain_emptiness(const struct service *service)
{
	const struct options *options = service->options;
	const char *empty =
		options->sched ? "the trace has only context switches" : "the trace is empty";
	const size_t enabled = advice_enabled_count(service->inventory);
	char *narrowing = list_narrowing(service->inventory, !enabled);

	if (!service->joined && (options->preloads.count || options->probes.count))
		cli_message("%s: no process loaded the recorder's libraries, as a static or "
			    "set-user-ID program cannot; `lttng-ust doctor %s` says why",
			    empty, options->command[0]);
	else if (!service->joined)
		cli_message(
			"%s: no process loaded liblttng-ust and reached the "
			"recorder; `lttng-ust doctor %s` says why, and --with, --probe and --sdt "
			"record programs that have no tracepoints",
			empty, options->command[0]);
	else if (!enabled && narrowing[0])
		cli_message("%s: %s left no event enabled", empty, narrowing);
	else if (!enabled && options->probes.count)
		cli_message("%s: no probe could be placed", empty);
	else if (!enabled && options->filter)
		cli_message("%s: the command declared no events, and no message of "
			    "tracef or tracelog passed the filter",
			    empty);
	else if (!enabled)
		cli_message("%s: the command declared no events", empty);
	else
		cli_message("%s: %s event%s enabled, but none %s%s%s", empty, grouped(enabled).text,
			    enabled == 1 ? " was" : "s were",
			    options->filter ? "both happened and passed the filter" : "happened",
			    narrowing[0] ? "; any others were left out by " : "", narrowing);
	free(narrowing);
}

static bool has_failed_match(const struct service *service)
{
	const struct inventory *inventory = service->inventory;

	return inventory->unmatched.count || !probes_all_served(service->probes);
}

bool summary_has_uncounted(const struct service *service, const struct totals *totals)
{
	return problems_exist(service->problems) || totals->damaged_packets;
}

bool summary_print(const struct service *service, const struct totals *totals,
		   const struct outlet *outlet)
{
	const struct options *options = service->options;
	const struct sink *sink = sink_last(outlet->sink);
	const uint64_t seen = totals->events + totals->left_out - totals->switches.recorded;
	const uint64_t taken = seen + totals->lost_damaged + totals->lost_unwritten;
	unsigned int failed = 0;

	if (!options->quiet && !outlet->has_trace)
		cli_message(
			"%s event%s recorded, %s lost; no trace was written, since --live needs "
			"-o for that",
			grouped(totals->events).text, plural(totals->events),
			grouped(totals->lost).text);
	else if (!options->quiet && sink->write_error != SINK_GONE)
		cli_message("%s event%s recorded, %s lost, in %s (%s)",
			    grouped(totals->events).text, plural(totals->events),
			    grouped(totals->lost).text, sink->name, byte_size(sink->size).text);
	if (!outlet_report(outlet))
		failed |= STRICT_MATCH;
	if (!options->quiet && options->snapshot && totals->rings.recorded > taken)
		cli_message("%s older event%s overwritten; raise --num-subbuf to keep more",
			    grouped(totals->rings.recorded - taken).text,
			    plural(totals->rings.recorded - taken));
	explain_losses(service, totals);
	report_incidents(service, totals);
	probes_report(service->probes);
	advice_on_patterns(service->inventory);
	if (!advice_on_filter(service->inventory) || has_failed_match(service) ||
	    (!seen && !advice_enabled_count(service->inventory)))
		failed |= STRICT_MATCH;
	if (!totals->lost && !advice_on_functions(service->inventory, totals->id_bits))
		failed |= STRICT_MATCH;
	if (totals->lost || summary_has_uncounted(service, totals))
		failed |= STRICT_LOSS;
	if (!seen && !(failed & STRICT_LOSS) && sink->write_error != SINK_GONE)
		explain_emptiness(service);
	failed &= options->strict;
	if (failed)
		cli_message("--strict fails: %s", failed & STRICT_LOSS
							  ? "events are missing"
							  : "something asked for matched nothing");
	return !failed;
}
