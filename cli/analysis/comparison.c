#include "cli/analysis/comparison.h"

#include <math.h>

static struct tally *find(const struct summary *summary, const char *name)
{
	struct tally *tally = map_find(&summary->spans.totals, name, strlen(name));

	return tally && tally->count ? tally : NULL;
}

static struct compared_span compare(struct summary summaries[2], const char *name, double limit)
{
	struct tally *before = find(&summaries[0], name), *after = find(&summaries[1], name);
	struct compared_span span = {.name = name, .tallies = {before, after}};
	struct change *changes = span.changes;

	changes[MEASURE_COUNT] =
		change_of_count(before ? before->count : 0, after ? after->count : 0);
	if (!before || !after)
		return span;
	changes[MEASURE_P50] = change_of_percentile(&before->durations, &after->durations, 500);
	changes[MEASURE_P90] = change_of_percentile(&before->durations, &after->durations, 900);
	changes[MEASURE_P99] = change_of_percentile(&before->durations, &after->durations, 990);
	changes[MEASURE_SELF_P50] =
		change_of_percentile(&before->self_durations, &after->self_durations, 500);
	span.is_over_limit = changes[MEASURE_P50].exceeds_noise && isfinite(limit) &&
			     change_share(changes[MEASURE_P50]) >= limit;
	return span;
}

static double weight_of(const struct compared_span *span)
{
	return fabs((span->tallies[1] ? (double)span->tallies[1]->self_ns : 0) -
		    (span->tallies[0] ? (double)span->tallies[0]->self_ns : 0));
}

static int compare_spans(const void *left, const void *right)
{
	const struct compared_span *a = left, *b = right;

	return (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b))
		       ?: strverscmp(a->name, b->name);
}

void comparison_init(struct comparison *comparison, struct summary summaries[2], double limit)
{
	*comparison = (struct comparison){0};
	for (int side = 0; side < 2; side++) {
		const struct tally_set *set = &summaries[side].spans;

		for (size_t i = 0; i < set->sorted_count; i++) {
			const char *name = set->sorted[i]->name;

			if (set->sorted[i]->count && !(side && find(&summaries[0], name)))
				APPEND(comparison->spans, comparison->count,
				       compare(summaries, name, limit));
		}
	}
	for (size_t i = 0; i < comparison->count; i++)
		comparison->over_count += comparison->spans[i].is_over_limit;
	if (comparison->count)
		qsort(comparison->spans, comparison->count, sizeof(*comparison->spans),
		      compare_spans);
}

void comparison_fini(struct comparison *comparison)
{
	free(comparison->spans);
}
