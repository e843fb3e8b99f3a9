/* Adding up stretches of time so that each moment of a thread counts once. */
#ifndef CLI_ANALYSIS_COVER_H
#define CLI_ANALYSIS_COVER_H

#include <stdint.h>

#include "cli/base/map.h"

struct cover;

/* What has been counted toward one total. Starts as zeros. */
struct covers {
	struct map by_thread;
	struct cover *latest;
	int64_t last_end_ns; /* of all that they hold, if they hold anything */
};

/* A stretch of one thread. None that was claimed before it ends later. */
struct claim {
	size_t thread_idx;
	int64_t begin_ns;
	int64_t end_ns;
	/* No later claim will begin between these times and `end_ns`, nor before `oldest_ns`. */
	int64_t newest_ns;
	int64_t oldest_ns;
};

/* Returns how much of the stretch had not been counted yet. */
int64_t covers_claim(struct covers *covers, const struct claim *claim);

static inline bool covers_reach(const struct covers *covers, int64_t time_ns)
{
	return covers->latest && covers->last_end_ns > time_ns;
}

void covers_fini(struct covers *covers);

#endif
