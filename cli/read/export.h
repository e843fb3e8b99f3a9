/* The formats of `lttng-ust export`. Each returns an enum cli_status, and says what went wrong. */
#ifndef CLI_READ_EXPORT_H
#define CLI_READ_EXPORT_H

#include "cli/read/options.h"

int export_timeline(const struct read_options *options, struct reader *reader,
		    struct output *output);
int export_table(const struct read_options *options, struct reader *reader, struct output *output);

#endif
