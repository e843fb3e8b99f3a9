/* A comparison for people, and for programs. */
#ifndef CLI_REPORT_COMPARISON_H
#define CLI_REPORT_COMPARISON_H

#include "cli/analysis/comparison.h"

void comparison_print_text(const struct comparison *comparison, struct output *output);
void comparison_print_json(const struct comparison *comparison, struct output *output);

#endif
