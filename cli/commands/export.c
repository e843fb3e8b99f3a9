/* lttng-ust export: writes a trace in a format that other tools open. */
#include "cli/report/export.h"

#include <strings.h>

#include "cli/base/message.h"
#include "cli/commands/reading.h"

static bool is_stdout(const struct query *options)
{
	return !strcmp(options->output_path, "-");
}

static bool choose_format(struct query *options)
{
	const char *extension;

	if (!options->output_path) {
		cli_message("export needs -o FILE.json or -o FILE.csv");
		return false;
	}
	if (options->export_format != EXPORT_BY_NAME)
		return true;
	extension = strrchr(options->output_path, '.');
	if (is_stdout(options) || (extension && !strcasecmp(extension, ".json")))
		options->export_format = EXPORT_JSON;
	else if (extension && !strcasecmp(extension, ".csv"))
		options->export_format = EXPORT_CSV;
	else
		cli_message("%s ends in neither .json nor .csv; choose one with --format",
			    options->output_path);
	return options->export_format != EXPORT_BY_NAME;
}

static int write_file(const struct query *options, struct reader *reader)
{
	struct output output;
	int status;

	if (is_stdout(options))
		output_open_stdout(&output, COLOUR_NEVER, false);
	else if (output_open_file(&output, options->output_path))
		reader_show_progress(reader);
	else
		return CLI_FAILED;
	status = (options->export_format == EXPORT_CSV ? export_table
						       : export_timeline)(options, reader, &output);
	reader_hide_progress(reader);
	if (!output_close(&output, status == CLI_OK) ||
	    (status == CLI_OK && !reader_finish(reader)))
		return CLI_FAILED;
	return status;
}

static int run(struct query *options)
{
	struct reader *reader;
	int status = choose_format(options) ? reading_open(options, &reader) : CLI_USAGE;

	if (status)
		return status;
	status = write_file(options, reader);
	reader_close(reader);
	return status;
}

static bool take_format(const char *text)
{
	const int choice = options_choose("--format", text, "json, csv");

	query.export_format = EXPORT_JSON + choice;
	return choice >= 0;
}

static const struct option_row own_options[] = {
	{"output", "FILE", "write this .json or .csv file; - is standard output", 'o',
	 .text = &query.output_path},
	{"format", "json|csv", "where the file's name does not say", .take = take_format},
	{0},
};

int command_export(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "export [OPTION]... TRACE -o FILE\n"
			    "Writes a timeline for Perfetto (.json), or one event type as a table "
			    "(.csv).",
		.tables = {own_options, naming_options, selecting_options},
		.examples = "  lttng-ust export trace -o timeline.json\n"
			    "  lttng-ust export trace -e app:request_end -o requests.csv\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
