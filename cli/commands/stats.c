/* lttng-ust stats: counts events and measures spans. */
#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/report/doubts.h"
#include "cli/report/screen.h"
#include "cli/report/summary.h"

static void warn(const struct summary *summary)
{
	if (summary->events.has_overflowed || summary->spans.has_overflowed)
		cli_message("--by found more than %d groups; the rest count in the totals only",
			    SUMMARY_MAX_GROUPS);
	doubts_warn_of_pairing(&summary->pairing);
	if (summary->options->slowest && !summary->slowest.count)
		cli_message("--slowest found no span; pair two events with --span BEGIN,END");
}

static int summarise(struct summary *summary, struct reader *reader)
{
	const struct query *options = summary->options;
	struct output output;
	bool written;

	if (options->follows) {
		screen_follow(summary, reader);
	} else {
		reader_show_progress(reader);
		summary_read(summary, reader);
	}
	if (!slowest_find_company(&summary->slowest, options) ||
	    !slowest_fetch(&summary->slowest, options))
		return CLI_FAILED;
	output_open_stdout(&output, options->colour, false);
	(options->as_json ? summary_print_json : summary_print_text)(summary, &output);
	written = output_close(&output, true);
	warn(summary);
	return reader_finish(reader) && written ? CLI_OK : CLI_FAILED;
}

static int run(struct query *options)
{
	struct summary summary;
	struct reader *reader;
	int status;

	options->follows |= reader_is_address(options->trace);
	if (options->follows && options->slowest) {
		cli_message("--slowest reads the trace again, so it cannot follow one; `lttng-ust "
			    "record --trigger` catches slow spans as they happen");
		return CLI_USAGE;
	}
	status = reading_open(options, &reader);
	if (status)
		return status;
	status = summary_init(&summary, options, reader_catalog(reader))
			 ? summarise(&summary, reader)
			 : CLI_USAGE;
	summary_fini(&summary);
	reader_close(reader);
	return status;
}

static bool take_by(const char *text)
{
	struct words names = {0};
	bool valid = true;

	words_add_split(&names, text, ", ");
	for (size_t i = 0; valid && (!i || i < names.count); i++) {
		APPEND(query.by, query.by_count, (struct field_ref){0});
		valid = field_ref_init(&query.by[query.by_count - 1], "--by",
				       names.count ? names.items[i] : text);
	}
	words_fini(&names);
	return valid;
}

static bool take_sort(const char *text)
{
	return reading_take_sort(text, SORT_COLUMNS);
}

static const struct option_row own_options[] = {
	{"by", "FIELD,...", "group by fields or contexts", .adds_up = true, .take = take_by},
	{"slowest", "N", "show the N longest spans and their company",
	 .take = reading_take_slowest},
	{"sort", "COLUMN", "total (the default), self, count, p99, max, name, ...",
	 .take = take_sort},
	{"follow", NULL, "keep the table up to date while the trace is being recorded", 'f',
	 .flag = &query.follows},
	{0},
};

int command_stats(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "stats [OPTION]... TRACE...\n"
			    "Counts events, and measures the spans from X_begin to X_end and from "
			    "X_entry\n"
			    "to X_return or X_exit.",
		.tables = {naming_options, selecting_options, own_options, printing_options},
		.examples = "  lttng-ust stats trace --by path\n"
			    "  lttng-ust stats trace --slowest 3\n"
			    "  lttng-ust stats trace --span queue:push,queue:pop,job_id\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
