/* What the reading commands share: most options, and opening the trace. */
#ifndef CLI_COMMANDS_READING_H
#define CLI_COMMANDS_READING_H

#include "cli/analysis/query.h"
#include "cli/base/options.h"
#include "cli/commands/commands.h"

#define READING_STATUSES "0 on success, 1 if a file cannot be read or written, 2 for bad usage."

/* The options fill this in. */
extern struct query query;

extern const struct option_row naming_options[], selecting_options[], printing_options[];

/* For options of the commands' own. `columns` are the first of SORT_COLUMNS. */
bool reading_take_slowest(const char *text);
bool reading_take_sort(const char *text, const char *columns);

/* Parses the command line, and runs the command or prints its help. Returns the exit status. */
int reading_main(const struct command_line *line, int (*run)(struct query *options), int argc,
		 char **argv);

/* Opens the trace and binds the selection to it. Returns CLI_OK, or else has said why not. */
int reading_open(struct query *options, struct reader **reader);

#endif
