#include "cli/base/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli/base/message.h"
#include "cli/base/status.h"

#define MAX_OPTIONS 64
#define FIRST_KEY 256 /* of the options that have no letter */
#define HELP_COLUMN 30

static const struct option_row help_row = {.name = "help", .letter = 'h', .help = "print this"};

struct parser {
	const char *command;
	size_t count;
	const struct option_row *rows[MAX_OPTIONS];
	const char *given[MAX_OPTIONS];
	struct option known[MAX_OPTIONS + 1];
	char letters[2 * MAX_OPTIONS + 3];
};

static bool is_optional(const struct option_row *row)
{
	return row->argument && row->argument[0] == '[' && row->argument[1] == '=';
}

static void add_row(struct parser *parser, const struct option_row *row)
{
	const size_t idx = parser->count++;
	const int takes = is_optional(row) ? optional_argument : row->argument != NULL;

	must(idx < MAX_OPTIONS ? parser : NULL);
	parser->rows[idx] = row;
	parser->known[idx] =
		(struct option){row->name, takes, NULL, row->letter ?: FIRST_KEY + (int)idx};
	if (row->letter)
		sprintf(strchr(parser->letters, '\0'), row->argument ? "%c:" : "%c", row->letter);
}

static void print_row(const struct option_row *row)
{
	int column;

	if (!row->name) {
		printf("\n%s\n", row->help);
		return;
	}
	column = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
	column += printf("--%s%s%s", row->name, is_optional(row) ? "" : " ", row->argument ?: "");
	for (const char *line = row->help; *line; column = 0) {
		const int length = (int)strcspn(line, "\n");

		printf("%*s%.*s\n", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length,
		       line);
		line += length + (line[length] == '\n');
	}
}

static void print_help(const struct command_line *line)
{
	printf("usage: lttng-ust %s\n%s", line->synopsis,
	       line->tables[0] && !line->tables[0]->name ? "" : "\n");
	for (size_t i = 0; i < ARRAY_SIZE(line->tables); i++) {
		for (const struct option_row *row = line->tables[i]; row && row->help; row++)
			print_row(row);
	}
	print_row(&help_row);
	printf("\nExamples:\n%s\nExit status: %s\n", line->examples, line->statuses);
}

static void refuse_unknown(const struct parser *parser, const char *word)
{
	char *name = optopt && optopt < FIRST_KEY ? format("-%c", optopt)
						  : must(strndup(word, strcspn(word, "=")));
	struct suggestion suggestion = {.typed = word + strspn(word, "-")};
	char *typed = must(strndup(suggestion.typed, strcspn(suggestion.typed, "=")));

	suggestion.typed = typed;
	for (size_t i = 0; word[0] == '-' && strlen(typed) > 2 && i < parser->count; i++)
		suggestion_offer(&suggestion, parser->rows[i]->name);
	if (suggestion.best && !strcmp(suggestion.best, typed) && strchr(word, '='))
		cli_message("--%s takes no value", typed);
	else if (suggestion.best)
		cli_message("no option '%s'; did you mean '--%s'?", name, suggestion.best);
	else
		cli_message("no option '%s'; `lttng-ust %s --help` lists them", name,
			    parser->command);
	free(typed);
	free(name);
}

static bool take(struct parser *parser, int key)
{
	const struct option_row *row;
	size_t idx = 0;

	while (parser->known[idx].val != key)
		idx++;
	row = parser->rows[idx];
	if (parser->given[idx] && !row->adds_up) {
		if (!strcmp(parser->given[idx], optarg))
			return true;
		cli_message("--%s is given twice, as '%s' and as '%s'; give it once", row->name,
			    parser->given[idx], optarg);
		return false;
	}
	parser->given[idx] = optarg;
	if (row->flag)
		*row->flag = true;
	if (row->text)
		*row->text = optarg;
	return !row->take || row->take(optarg);
}

char **options_parse(const struct command_line *line, int argc, char **argv, int *status)
{
	struct parser parser = {.command = argv[0]};

	stpcpy(parser.letters, line->runs_command ? "+:" : ":");
	add_row(&parser, &help_row);
	for (size_t i = 0; i < ARRAY_SIZE(line->tables); i++) {
		for (const struct option_row *row = line->tables[i]; row && row->help; row++) {
			if (row->name)
				add_row(&parser, row);
		}
	}
	*status = CLI_USAGE;
	for (int key; (key = getopt_long(argc, argv, parser.letters, parser.known, NULL)) != -1;) {
		if (key == help_row.letter) {
			print_help(line);
			*status = CLI_OK;
		} else if (key == ':') {
			cli_message("%s needs a value", argv[optind - 1]);
		} else if (key == '?') {
			refuse_unknown(&parser, argv[optind - 1]);
		} else if (take(&parser, key)) {
			continue;
		}
		return NULL;
	}
	return argv + optind;
}

int options_choose(const char *option, const char *word, const char *choices)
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
