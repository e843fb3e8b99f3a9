/* The time that spans spent running, asleep and preempted. */
#ifndef CLI_REPORT_SPLIT_H
#define CLI_REPORT_SPLIT_H

#include "cli/analysis/waits.h"

#define SPLIT_HEADINGS "RUNNING", "ASLEEP", "PREEMPTED"

/* Three members, each after a comma. Nothing if the split is not known. */
void split_add_json(struct text *out, const struct split *split);

/* Three cells of a table, each as wide as that. */
void split_add_cells(struct text *out, const struct split *split, int width);

#endif
