/* lttng-ust: picks the subcommand. */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "cli/base/message.h"
#include "cli/base/words.h"
#include "cli/commands/commands.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{"record", command_record, "run a program and record its events"},
	{"view", command_view, "print a trace's events in time order"},
	{"stats", command_stats, "count events, and measure the spans between them"},
	{"tree", command_tree, "show the call tree, with total and self time"},
	{"diff", command_diff, "compare the spans of two traces"},
	{"export", command_export, "write a timeline, a table, a flame graph or a report"},
	{"list", command_list, "show the events of a trace, or what a binary offers"},
	{"recover", command_recover, "repair a trace whose recorder was cut short"},
	{"doctor", command_doctor, "check this machine, and say what to do about each problem"},
	{NULL, NULL, NULL},
};

static void usage(FILE *out)
{
	fputs("usage: lttng-ust COMMAND [OPTION]... [ARG]...\n\n", out);
	for (const struct command *command = commands; command->name; command++)
		fprintf(out, "  %-9s%s\n", command->name, command->summary);
	fputs("\nExamples:\n"
	      "  lttng-ust record -o trace -- ./server\n"
	      "  lttng-ust view trace\n"
	      "  lttng-ust stats trace --slowest 5\n"
	      "\n`lttng-ust COMMAND --help` describes a command.\n",
	      out);
}

static int run(int argc, char **argv)
{
	struct suggestion suggestion = {.typed = argv[0]};

	for (const struct command *command = commands; command->name; command++) {
		if (!strcmp(argv[0], command->name))
			return command->run(argc, argv);
		suggestion_offer(&suggestion, command->name);
	}
	if (suggestion.best)
		cli_message("no command '%s'; did you mean '%s'?", argv[0], suggestion.best);
	else
		cli_message("no command '%s'; `lttng-ust --help` lists them", argv[0]);
	return CLI_USAGE;
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		usage(stderr);
		return CLI_USAGE;
	}
	if (!strcmp(argv[1], "help") && argc > 2)
		return run(2, (char *[]){argv[2], "--help", NULL});
	if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		usage(stdout);
		return CLI_OK;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("lttng-ust " PACKAGE_VERSION " (compatible with LTTng-UST 2.13)");
		return CLI_OK;
	}
	return run(argc - 1, argv + 1);
}
