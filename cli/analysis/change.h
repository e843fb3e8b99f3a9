/* Whether a percentile differs between two runs by more than chance explains. */
#ifndef CLI_ANALYSIS_CHANGE_H
#define CLI_ANALYSIS_CHANGE_H

#include "cli/analysis/durations.h"

struct change {
	double before;
	double after;
	bool exceeds_noise;
};

/* Both have at least one duration. */
struct change change_of_percentile(struct durations *before, struct durations *after,
				   unsigned int thousandths);

struct change change_of_count(uint64_t before, uint64_t after);

/* As a share of what was before: 1 for twice as much. Infinite if that was 0. */
double change_share(struct change change);

#endif
