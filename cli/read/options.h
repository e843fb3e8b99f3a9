/* The command lines of view, stats, export and list, which share most of their options. */
#ifndef CLI_READ_OPTIONS_H
#define CLI_READ_OPTIONS_H

#include "cli/read/field.h"
#include "cli/read/output.h"
#include "cli/read/selection.h"

#define MAX_SLOWEST 1000

enum read_command {
	READ_VIEW = 1,
	READ_STATS = 2,
	READ_EXPORT = 4,
	READ_LIST = 8,
};

enum time_style {
	TIME_RELATIVE,
	TIME_DELTA,
	TIME_WALL,
	TIME_EPOCH,
};

enum export_format {
	EXPORT_BY_NAME,
	EXPORT_JSON,
	EXPORT_CSV,
};

struct read_options {
	const char *trace;
	struct selection selection;
	struct words span_rules;
	struct field_ref by;
	size_t slowest;
	enum time_style time_style;
	enum colour_choice colour;
	enum export_format export_format;
	const char *output_path;
	bool as_json;
	bool no_pager;
};

struct read_command_info {
	enum read_command command;
	const char *synopsis; /* the usage line and a sentence */
	const char *examples;
	/* Returns an enum cli_status. */
	int (*run)(struct read_options *options);
};

/* Parses the command line, and runs the command or prints its help. Returns the exit status. */
int read_command_main(const struct read_command_info *info, int argc, char **argv);

/* Opens the trace and binds the selection to it. Returns CLI_OK, or else has said why not. */
int read_options_open(struct read_options *options, struct reader **reader);

#endif
