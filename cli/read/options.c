#include "cli/read/options.h"

#include <getopt.h>
#include <stdio.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/message.h"

#define SELECTING (READ_VIEW | READ_STATS | READ_EXPORT)
#define PRINTING (READ_VIEW | READ_STATS | READ_LIST)

/* Those with a short form go by its letter. */
enum option_code {
	OPTION_FILTER = 256,
	OPTION_FROM,
	OPTION_TO,
	OPTION_PID,
	OPTION_SPAN,
	OPTION_BY,
	OPTION_SLOWEST,
	OPTION_TIME,
	OPTION_WALL_CLOCK,
	OPTION_FORMAT,
	OPTION_JSON,
	OPTION_COLOR,
	OPTION_NO_PAGER,
};

static const struct option_row {
	const char *name;
	const char *argument;
	int code;
	int commands;
	const char *help;
} rows[] = {
	{"output", "FILE", 'o', READ_EXPORT, "write this .json or .csv file; - is standard output"},
	{"format", "json|csv", OPTION_FORMAT, READ_EXPORT, "where the file's name does not say"},
	{"event", "PATTERN", 'e', SELECTING | READ_LIST,
	 "only these events: app:send, 'app:s*', app"},
	{"exclude", "PATTERN", 'x', SELECTING | READ_LIST, "not these events"},
	{"filter", "EXPR", OPTION_FILTER, SELECTING, "only events for which EXPR holds"},
	{"from", "TIME", OPTION_FROM, SELECTING, "start at 1.5, 200ms or 14:03:07.25"},
	{"to", "TIME", OPTION_TO, SELECTING, "end at that time"},
	{"pid", "PID,...", OPTION_PID, SELECTING, "only these processes"},
	{"span", "BEGIN,END[,KEY]", OPTION_SPAN, SELECTING,
	 "pair two events, by thread or by a field"},
	{"by", "FIELD", OPTION_BY, READ_STATS, "group by a field or a context"},
	{"slowest", "N", OPTION_SLOWEST, READ_STATS, "show the N longest spans and their company"},
	{"time", "STYLE", OPTION_TIME, READ_VIEW, "relative (the default), delta, wall or epoch"},
	{"wall-clock", NULL, OPTION_WALL_CLOCK, READ_VIEW, "the same as --time wall"},
	{"json", NULL, OPTION_JSON, PRINTING, "print JSON"},
	{"color", "WHEN", OPTION_COLOR, PRINTING, "auto (the default), always or never"},
	{"no-pager", NULL, OPTION_NO_PAGER, READ_VIEW, "do not page on a terminal"},
	{"help", NULL, 'h', SELECTING | READ_LIST, "print this"},
};

static void print_help(const struct read_command_info *info)
{
	printf("usage: lttng-ust %s\n\n", info->synopsis);
	for (const struct option_row *row = rows; row < rows + COUNT(rows); row++) {
		char *form;

		if (!(row->commands & info->command))
			continue;
		form = format("--%s %s", row->name, row->argument ? row->argument : "");
		if (row->code < OPTION_FILTER)
			printf("  -%c, %-24s%s\n", row->code, form, row->help);
		else
			printf("      %-24s%s\n", form, row->help);
		free(form);
	}
	printf("\nExamples:\n%s\n"
	       "Exit status: 0 on success, 1 if a file cannot be read or written, 2 for bad "
	       "usage.\n",
	       info->examples);
}

/* The word's place among the choices, or -1. */
static int choose(const char *option, const char *word, const char *choices)
{
	struct words words = {0};
	int idx;

	words_add_split(&words, choices, ", ");
	for (idx = (int)words.count - 1; idx >= 0 && strcasecmp(words.items[idx], word) != 0;)
		idx--;
	words_fini(&words);
	if (idx < 0)
		cli_message("%s: '%s' is not one of %s", option, word, choices);
	return idx;
}

static bool set_slowest(struct read_options *options, const char *text)
{
	char *end;

	options->slowest = strtoul(text, &end, 10);
	if (!*end && options->slowest >= 1 && options->slowest <= MAX_SLOWEST)
		return true;
	cli_message("--slowest: '%s' is not a number from 1 to %d", text, MAX_SLOWEST);
	return false;
}

static bool take_option(struct read_options *options, int code, const char *text)
{
	int choice = 0;

	switch (code) {
	case 'e':
		words_add_split(&options->selection.included, text, ",");
		break;
	case 'x':
		words_add_split(&options->selection.excluded, text, ",");
		break;
	case 'o':
		options->output_path = text;
		break;
	case OPTION_FILTER:
		return selection_set_filter(&options->selection, text);
	case OPTION_FROM:
		options->selection.from = text;
		break;
	case OPTION_TO:
		options->selection.to = text;
		break;
	case OPTION_PID:
		return selection_add_pids(&options->selection, text);
	case OPTION_SPAN:
		words_add(&options->span_rules, must(strdup(text)));
		break;
	case OPTION_BY:
		return field_ref_init(&options->by, "--by", text);
	case OPTION_SLOWEST:
		return set_slowest(options, text);
	case OPTION_TIME:
		options->time_style = choice =
			choose("--time", text, "relative, delta, wall, epoch");
		break;
	case OPTION_WALL_CLOCK:
		options->time_style = TIME_WALL;
		break;
	case OPTION_FORMAT:
		choice = choose("--format", text, "json, csv");
		options->export_format = EXPORT_JSON + choice;
		break;
	case OPTION_JSON:
		options->as_json = true;
		break;
	case OPTION_COLOR:
		options->colour = choice = choose("--color", text, "auto, always, never");
		break;
	default:
		options->no_pager = true;
		break;
	}
	return choice >= 0;
}

static void report_bad_option(const struct read_command_info *info, int code, char **argv)
{
	const char *word = argv[optind - 1];
	struct suggestion suggestion = {.typed = word + strspn(word, "-")};

	if (code == ':') {
		cli_message("%s needs a value", word);
		return;
	}
	if (optopt && optopt < OPTION_FILTER) {
		cli_message("no option -%c; `lttng-ust %s --help` lists them", optopt, argv[0]);
		return;
	}
	for (size_t i = 0; i < COUNT(rows); i++) {
		if (rows[i].commands & info->command)
			suggestion_offer(&suggestion, rows[i].name);
	}
	if (suggestion.best)
		cli_message("no option %s; did you mean --%s?", word, suggestion.best);
	else
		cli_message("no option %s; `lttng-ust %s --help` lists them", word, argv[0]);
}

static int parse_and_run(const struct read_command_info *info, struct read_options *options,
			 int argc, char **argv)
{
	struct option known[COUNT(rows) + 1] = {0}, *next = known;
	const char *letters = info->command == READ_EXPORT ? ":he:x:o:" : ":he:x:";

	for (const struct option_row *row = rows; row < rows + COUNT(rows); row++) {
		if (row->commands & info->command)
			*next++ =
				(struct option){row->name, row->argument != NULL, NULL, row->code};
	}
	for (int code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
		if (code == 'h') {
			print_help(info);
			return CLI_OK;
		}
		if (code == '?' || code == ':') {
			report_bad_option(info, code, argv);
			return CLI_USAGE;
		}
		if (!take_option(options, code, optarg))
			return CLI_USAGE;
	}
	if (argc - optind != 1) {
		cli_message("%s takes one trace, but was given %d; see `lttng-ust %s --help`",
			    argv[0], argc - optind, argv[0]);
		return CLI_USAGE;
	}
	options->trace = argv[optind];
	return info->run(options);
}

int read_command_main(const struct read_command_info *info, int argc, char **argv)
{
	struct read_options options = {0};
	int status = parse_and_run(info, &options, argc, argv);

	selection_fini(&options.selection);
	words_fini(&options.span_rules);
	field_ref_fini(&options.by);
	return status;
}

int read_options_open(struct read_options *options, struct reader **reader)
{
	*reader = reader_open(options->trace);
	if (!*reader)
		return CLI_FAILED;
	if (selection_bind(&options->selection, *reader) &&
	    field_ref_check(&options->by, reader_catalog(*reader)))
		return CLI_OK;
	reader_close(*reader);
	return CLI_USAGE;
}
