/* lttng-ust export: writes a trace in a format that other tools open. */
#include "cli/report/export.h"

#include <strings.h>

#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/trace/protect.h"

#define FORMATS "json, csv, folded, svg, html"

static const struct format {
	const char *extension;
	int (*write)(const struct query *options, struct reader *reader, struct output *output);
} formats[] = {
	[EXPORT_JSON] = {".json", export_timeline},   [EXPORT_CSV] = {".csv", export_table},
	[EXPORT_FOLDED] = {".folded", export_stacks}, [EXPORT_SVG] = {".svg", export_stacks},
	[EXPORT_HTML] = {".html", export_page},
};

static bool is_stdout(const struct query *options)
{
	return !strcmp(options->output_path, "-");
}

static bool choose_format(struct query *options)
{
	const char *extension;

	if (!options->output_path) {
		cli_message(
			"export needs -o FILE, such as timeline.json, table.csv or report.html");
		return false;
	}
	if (is_stdout(options) && !options->export_format)
		options->export_format = options->of_spans ? EXPORT_CSV : EXPORT_JSON;
	extension = strrchr(options->output_path, '.') ?: "";
	for (size_t i = EXPORT_JSON; !options->export_format && i < ARRAY_SIZE(formats); i++) {
		if (!strcasecmp(extension, formats[i].extension))
			options->export_format = i;
	}
	if (!options->export_format)
		cli_message("%s ends in neither .json nor .csv, .folded, .svg or .html; choose one "
			    "with --format",
			    options->output_path);
	return options->export_format;
}

static int write_file(const struct query *options, struct reader *reader)
{
	struct output output;
	int status;

	if (is_stdout(options))
		output_open_stdout(&output, COLOUR_NEVER, false);
	else if (protect_traces_from(options->output_path) &&
		 output_open_file(&output, options->output_path))
		reader_show_progress(reader);
	else
		return CLI_FAILED;
	status = (options->of_spans ? export_spans : formats[options->export_format].write)(
		options, reader, &output);
	reader_hide_progress(reader);
	if (!output_close(&output, status == CLI_OK) ||
	    (status == CLI_OK && !reader_finish(reader)))
		return CLI_FAILED;
	return status;
}

static int run(struct query *options)
{
	struct reader *reader;
	int status;

	if (!choose_format(options))
		return CLI_USAGE;
	if (options->of_spans && options->export_format != EXPORT_CSV) {
		cli_message("--spans is for a table; give -o FILE.csv");
		return CLI_USAGE;
	}
	status = reading_open(options, &reader);
	if (status)
		return status;
	status = write_file(options, reader);
	reader_close(reader);
	return status;
}

static bool take_format(const char *text)
{
	const int choice = options_choose("--format", text, FORMATS);

	query.export_format = EXPORT_JSON + choice;
	return choice >= 0;
}

static const struct option_row own_options[] = {
	{"output", "FILE", "write this file; - is standard output", 'o',
	 .text = &query.output_path},
	{"format", "FORMAT", FORMATS "; else the file's name says", .take = take_format},
	{"spans", NULL, "give the table a row for each span", .flag = &query.of_spans},
	{0},
};

int command_export(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "export [OPTION]... TRACE... -o FILE\n"
			    "Writes a timeline for Perfetto (.json), a table of events or spans "
			    "(.csv),\n"
			    "folded stacks (.folded), a flame graph (.svg), or a report (.html).",
		.tables = {own_options, naming_options, selecting_options},
		.examples = "  lttng-ust export trace -o timeline.json\n"
			    "  lttng-ust export trace -e app:request_end -o requests.csv\n"
			    "  lttng-ust export trace --spans -o spans.csv\n"
			    "  lttng-ust export trace -o report.html\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
