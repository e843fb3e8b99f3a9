/* A summary of events that are still coming, kept up to date on a terminal. */
#ifndef CLI_REPORT_SCREEN_H
#define CLI_REPORT_SCREEN_H

#include "cli/analysis/summary.h"

/* As summary_read(), until the records end or Ctrl-C. It leaves nothing on the terminal. */
void screen_follow(struct summary *summary, struct reader *reader);

#endif
