#include "cli/analysis/change.h"

#include <math.h>

/* How many standard errors a difference must exceed. */
#define CONFIDENCE 3

/*
 * Whole runs differ too, with the processor's speed and with where things lie in memory. The spread
 * within one run does not show that, and few durations do not even show their spread.
 */
#define RUN_NOISE_SHARE 0.05
#define RUN_NOISE_NS 50
#define LONE_NOISE_SHARE 0.6

/* The true percentile is all but surely between those that are this many thousandths away. */
static unsigned int rank_error(const struct durations *durations, unsigned int thousandths)
{
	const double share = thousandths / 1000.0;
	const double error = CONFIDENCE * sqrt(share * (1 - share) / (double)durations->count);

	/* With few durations it would reach the extremes, where a cold first call lies. */
	return (unsigned int)ceil(1000 * fmin(error, 0.25));
}

static bool is_surely_longer(struct durations *shorter, struct durations *longer,
			     unsigned int thousandths)
{
	const unsigned int above = thousandths + rank_error(shorter, thousandths);
	const double high_ns =
		(double)durations_percentile_ns(shorter, above < 1000 ? above : 1000);
	const double low_ns = (double)durations_percentile_ns(
		longer, thousandths - rank_error(longer, thousandths));
	const uint64_t count = shorter->count < longer->count ? shorter->count : longer->count;
	/* A high percentile rests on the few durations beyond it. */
	const double witnesses = fmax(1, (double)count * (1000 - thousandths) / 500);
	const double share = fmax(RUN_NOISE_SHARE, LONE_NOISE_SHARE / witnesses);

	return low_ns - high_ns > fmax(RUN_NOISE_NS, share * high_ns);
}

struct change change_of_percentile(struct durations *before, struct durations *after,
				   unsigned int thousandths)
{
	return (struct change){(double)durations_percentile_ns(before, thousandths),
			       (double)durations_percentile_ns(after, thousandths),
			       is_surely_longer(before, after, thousandths) ||
				       is_surely_longer(after, before, thousandths)};
}

/* As if the spans came at random. */
struct change change_of_count(uint64_t before, uint64_t after)
{
	const double a = (double)before, b = (double)after;

	return (struct change){a, b, !before != !after || fabs(a - b) > CONFIDENCE * sqrt(a + b)};
}

double change_share(struct change change)
{
	if (change.before == change.after)
		return 0;
	return change.before ? (change.after - change.before) / change.before : INFINITY;
}
