/* The formats of `lttng-ust export`. Each returns an enum cli_status, and says what went wrong. */
#ifndef CLI_REPORT_EXPORT_H
#define CLI_REPORT_EXPORT_H

#include "cli/analysis/query.h"

int export_timeline(const struct query *options, struct reader *reader, struct output *output);
int export_table(const struct query *options, struct reader *reader, struct output *output);
int export_spans(const struct query *options, struct reader *reader, struct output *output);
int export_stacks(const struct query *options, struct reader *reader, struct output *output);
int export_page(const struct query *options, struct reader *reader, struct output *output);

#endif
