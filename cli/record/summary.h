/* What the recorder says at the end: the counts, and the cause and cure of each problem. */
#ifndef CLI_RECORD_SUMMARY_H
#define CLI_RECORD_SUMMARY_H

#include "cli/record/client.h"

void summary_print(const struct service *service, const struct totals *totals);

#endif
