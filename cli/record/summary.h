/* What the recorder says at the end: the counts, and the cause and cure of each problem. */
#ifndef CLI_RECORD_SUMMARY_H
#define CLI_RECORD_SUMMARY_H

#include "cli/record/client.h"
#include "cli/record/outlet.h"

/* Returns false if --strict fails. */
bool summary_print(const struct service *service, const struct totals *totals,
		   const struct outlet *outlet);

/* Whether events may be missing that the trace does not count. */
bool summary_has_uncounted(const struct service *service, const struct totals *totals);

#endif
