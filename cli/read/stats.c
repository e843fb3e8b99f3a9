/* lttng-ust stats: counts events and measures spans. */
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/read/summary.h"

static void warn(const struct summary *summary)
{
	if (summary->events.has_overflowed || summary->spans.has_overflowed)
		cli_message("--by found more than %d groups; the rest count in the totals only",
			    SUMMARY_MAX_GROUPS);
	if (summary->lacks_thread)
		cli_message("the trace has no vtid context, so spans of different threads may be "
			    "mixed up; record with it, or pair with --span BEGIN,END,KEY_FIELD");
	if (summary->losses.count && summary->spans.sorted_count)
		cli_message("events were lost, so a span may join the begin of one call to the end "
			    "of another");
	if (summary->options->slowest && !summary->slowest.count)
		cli_message("--slowest found no span; pair two events with --span BEGIN,END");
}

static int summarise(struct summary *summary, struct reader *reader)
{
	const struct read_options *options = summary->options;
	struct output output;
	bool written;

	reader_show_progress(reader);
	summary_read(summary, reader);
	reader_hide_progress(reader);
	if (!slowest_investigate(&summary->slowest, options))
		return CLI_FAILED;
	output_open_stdout(&output, options->colour, false);
	(options->as_json ? summary_print_json : summary_print_text)(summary, &output);
	written = output_close(&output, true);
	warn(summary);
	return reader_finish(reader) && written ? CLI_OK : CLI_FAILED;
}

static int run(struct read_options *options)
{
	struct summary summary;
	struct reader *reader;
	int status = read_options_open(options, &reader);

	if (status)
		return status;
	status = summary_init(&summary, options, reader_catalog(reader))
			 ? summarise(&summary, reader)
			 : CLI_USAGE;
	summary_fini(&summary);
	reader_close(reader);
	return status;
}

int command_stats(int argc, char **argv)
{
	static const struct read_command_info info = {
		READ_STATS,
		"stats [OPTION]... TRACE\n"
		"Counts events, and measures the spans from X_begin to X_end and from X_entry\n"
		"to X_return or X_exit.",
		"  lttng-ust stats trace --by path\n"
		"  lttng-ust stats trace --slowest 3\n"
		"  lttng-ust stats trace --span queue:push,queue:pop,job_id\n",
		run,
	};

	return read_command_main(&info, argc, argv);
}
