/* lttng-ust diff: compares the spans of two traces. */
#include <math.h>

#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/report/comparison.h"
#include "cli/report/doubts.h"

#define DIFF_OVER_LIMIT 3

static double limit = INFINITY;

static void report_failures(const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->count; i++) {
		const struct compared_span *span = &comparison->spans[i];

		if (span->is_over_limit)
			cli_message("the median of %s is %.0f%% slower, and the limit is %g%%",
				    span->name, 100 * change_share(span->changes[MEASURE_P50]),
				    100 * limit);
	}
}

static int print(struct summary summaries[2])
{
	struct comparison comparison;
	struct output output;
	bool has_common = false;
	int status;

	comparison_init(&comparison, summaries, limit);
	output_open_stdout(&output, query.colour, false);
	(query.as_json ? comparison_print_json : comparison_print_text)(&comparison, &output);
	status = !output_close(&output, true) ? CLI_FAILED
		 : comparison.over_count      ? DIFF_OVER_LIMIT
					      : CLI_OK;
	for (size_t i = 0; i < comparison.count; i++)
		has_common |= comparison.spans[i].tallies[0] && comparison.spans[i].tallies[1];
	if (!has_common)
		cli_message("the two traces have no span in common, so no time was compared");
	report_failures(&comparison);
	comparison_fini(&comparison);
	return status;
}

static int summarise(struct summary *summary, struct reader *reader)
{
	if (!summary_init(summary, &query, reader_catalog(reader)))
		return CLI_USAGE;
	summary->keeps_self_durations = true;
	reader_show_progress(reader);
	summary_read(summary, reader);
	if (!coverage_is_whole(&summary->coverage))
		cli_message("%s is incomplete, so its counts and totals may be too low",
			    query.trace);
	doubts_warn_of_pairing(&summary->pairing);
	return reader_finish(reader) ? CLI_OK : CLI_FAILED;
}

static int run(struct query *options)
{
	static char *sides[2][2];
	struct summary summaries[2];
	struct reader *readers[2];
	int status = CLI_OK, count = 0;

	sides[0][0] = options->traces[0];
	sides[1][0] = options->traces[1];
	while (count < 2 && status == CLI_OK) {
		options->traces = sides[count];
		options->trace = sides[count][0];
		status = reading_open(options, &readers[count]);
		if (status)
			break;
		status = summarise(&summaries[count], readers[count]);
		count++;
	}
	if (status == CLI_OK)
		status = print(summaries);
	while (count--) {
		summary_fini(&summaries[count]);
		reader_close(readers[count]);
	}
	return status;
}

static bool take_limit(const char *text)
{
	char *end;

	limit = strtod(text, &end) / 100;
	if (end > text && isfinite(limit) && limit >= 0 && !end[strspn(end, " %")])
		return true;
	cli_message("--fail-over: '%s' is not a percentage such as 30%%", text);
	return false;
}

static const struct option_row own_options[] = {
	{"fail-over", "PERCENT", "exit with 3 if a span's median got that much slower",
	 .take = take_limit},
	{0},
};

int command_diff(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "diff [OPTION]... BEFORE AFTER\n"
			    "Compares two traces span by span, and says which changes exceed the "
			    "noise.",
		.tables = {own_options, naming_options, selecting_options, printing_options},
		.examples = "  lttng-ust diff before after\n"
			    "  lttng-ust diff before after --fail-over 30%\n",
		.statuses = "0 on success, 1 if a trace cannot be read, 2 for bad usage, 3 for "
			    "--fail-over.",
	};

	query.trace_count = 2;
	return reading_main(&line, run, argc, argv);
}
