/* One reading of a trace for its call trees alone. */
#ifndef CLI_ANALYSIS_PROFILE_H
#define CLI_ANALYSIS_PROFILE_H

#include "cli/analysis/calls.h"
#include "cli/analysis/query.h"
#include "cli/analysis/slowest.h"

struct profile {
	const struct query *options;
	struct pairing pairing;
	struct calls calls;
	const struct slowest *slowest; /* if only the trees of these spans are wanted */
	struct call **slow_trees;      /* a root for each */
};

/* Says what is wrong with the options, if anything. It needs profile_fini() either way. */
bool profile_init(struct profile *profile, const struct query *options,
		  const struct catalog *catalog, const struct slowest *slowest);

/* Leaves the trees settled. What --filter selects comes with all the spans inside it. */
void profile_read(struct profile *profile, struct reader *reader);
void profile_fini(struct profile *profile);

#endif
