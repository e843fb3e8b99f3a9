/* Call trees as text, as JSON, and as folded stacks. They must be settled and sorted. */
#ifndef CLI_REPORT_TREE_H
#define CLI_REPORT_TREE_H

#include "cli/analysis/calls.h"
#include "cli/base/output.h"

/* `depth` is how many levels to show. */
void tree_print_text(struct output *output, const struct call *root, size_t depth);

/* Adds `"children":[...]`. */
void tree_print_json(struct output *output, const struct call *root, size_t depth);

/* A line for each path that has self time. */
void tree_print_folded(struct output *output, const struct call *root);

#endif
