/* Parsing a command line by a table, which also gives the help. */
#ifndef CLI_BASE_OPTIONS_H
#define CLI_BASE_OPTIONS_H

#include "cli/base/words.h"

/*
 * One option. Exactly one of the last three says where it goes. A row with no name is a heading in
 * the help, and a table ends with a row of zeros.
 */
struct option_row {
	const char *name;
	const char *argument; /* its name in the help; NULL if none, "[=NAME]" if optional */
	const char *help;     /* may have several lines */
	char letter;          /* or 0 */
	bool adds_up;         /* else a repeat with another value is refused */
	bool *flag;
	const char **text;
	bool (*take)(const char *argument); /* on failure it says why */
};

struct command_line {
	const char *synopsis; /* the usage line and a few sentences */
	const struct option_row *tables[6];
	const char *examples;
	const char *statuses;
	bool runs_command; /* the first word that is no option ends them */
};

/*
 * Returns the words that are no options, which end with NULL. Returns NULL after the help or a
 * message, and `*status` is then the exit status.
 */
char **options_parse(const struct command_line *line, int argc, char **argv, int *status);

/* The word's place among the choices, which ", " separates; or -1, after a message. */
int options_choose(const char *option, const char *word, const char *choices);

#endif
