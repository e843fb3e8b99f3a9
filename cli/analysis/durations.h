/* A distribution of durations in bounded memory: exact while they are few, then within 0.4%. */
#ifndef CLI_ANALYSIS_DURATIONS_H
#define CLI_ANALYSIS_DURATIONS_H

#include <stdbool.h>
#include <stdint.h>

#define DURATION_OCTAVES 64

/* Starts as zeros. */
struct durations {
	uint64_t count;
	int64_t min_ns;
	int64_t max_ns;
	int64_t *samples;
	bool is_sorted;
	uint64_t **octaves; /* replaces the samples; each is allocated when first used */
};

/* The duration is not negative. */
void durations_add(struct durations *durations, int64_t duration_ns);

/* The least duration that at least this many thousandths of them do not exceed. 0 for none. */
int64_t durations_percentile_ns(struct durations *durations, unsigned int thousandths);

struct histogram {
	/* Count N is of the durations from 2^N up to 2^(N+1), with zero in the first. */
	uint64_t counts[DURATION_OCTAVES];
	int first; /* only the counts from here, up to before `end`, may be more than 0 */
	int end;
	uint64_t most;
};

struct histogram durations_histogram(const struct durations *durations);

void durations_fini(struct durations *durations);

#endif
