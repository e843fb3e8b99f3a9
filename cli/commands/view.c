/* lttng-ust view: prints events in time order. */
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/report/listing.h"

static int run(struct query *options)
{
	struct listing listing;
	struct reader *reader;
	int status;

	options->follows |= reader_is_address(options->trace);
	status = reading_open(options, &reader);
	if (status)
		return status;
	if (listing_init(&listing, options, reader)) {
		/* Whatever is at the far end of a pipe may be writing to the terminal too. */
		if (lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 && !options->follows)
			reader_show_progress(reader);
		if (options->selection.from && !options->span_rules.count)
			reader_seek(reader, options->selection.from_ns);
		output_open_stdout(&listing.output, options->colour,
				   !options->no_pager && !options->follows);
		listing_print(&listing, reader);
		status = output_close(&listing.output, true) ? CLI_OK : CLI_FAILED;
		if (!reader_finish(reader))
			status = CLI_FAILED;
	} else {
		status = CLI_USAGE;
	}
	listing_fini(&listing);
	reader_close(reader);
	return status;
}

static bool take_time(const char *text)
{
	static bool is_given;
	const int choice = options_choose("--time", text ?: "wall", "relative, delta, wall, epoch");

	if (is_given && choice >= 0 && choice != (int)query.time_style) {
		cli_message("--wall-clock contradicts --time");
		return false;
	}
	is_given = true;
	query.time_style = choice;
	return choice >= 0;
}

static const struct option_row own_options[] = {
	{"time", "STYLE", "relative (the default), delta, wall or epoch", .take = take_time},
	{"bare", NULL, "only names and fields: no times, IDs or contexts", .flag = &query.is_bare},
	{"wall-clock", NULL, "the same as --time wall", .take = take_time},
	{"follow", NULL, "go on printing while the trace is being recorded", 'f',
	 .flag = &query.follows},
	{"no-pager", NULL, "do not page on a terminal", .flag = &query.no_pager},
	{0},
};

int command_view(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "view [OPTION]... TRACE...\nPrints a trace's events in time order.",
		.tables = {naming_options, selecting_options, own_options, printing_options},
		.examples = "  lttng-ust view trace -e app --from 1.5 --to 1.6\n"
			    "  lttng-ust view trace --filter 'size > 4096' --time wall\n"
			    "  lttng-ust view --follow trace\n"
			    "  lttng-ust view net://localhost/my-session\n"
			    "  lttng-ust view trace --json | jq .fields\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
