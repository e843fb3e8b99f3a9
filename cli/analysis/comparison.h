/* Two summaries, span by span. */
#ifndef CLI_ANALYSIS_COMPARISON_H
#define CLI_ANALYSIS_COMPARISON_H

#include "cli/analysis/change.h"
#include "cli/analysis/summary.h"

enum measure {
	MEASURE_COUNT,
	MEASURE_P50,
	MEASURE_P90,
	MEASURE_P99,
	MEASURE_SELF_P50,
	MEASURE_END,
};

struct compared_span {
	const char *name;
	struct tally *tallies[2];           /* before and after; NULL where no span has the name */
	struct change changes[MEASURE_END]; /* only the count's unless both have some */
	bool is_over_limit;
};

struct comparison {
	struct compared_span *spans; /* by how much their self time changed, most first */
	size_t count;
	size_t over_count;
};

/*
 * Both summaries kept their self durations. A span is over the limit if its median grew by that
 * share, and by more than the noise.
 */
void comparison_init(struct comparison *comparison, struct summary summaries[2], double limit);
void comparison_fini(struct comparison *comparison);

#endif
