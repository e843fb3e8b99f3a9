#include "cli/analysis/coverage.h"

#include "cli/base/allocate.h"

/* Past this many, the last gap grows to take in the later ones. */
#define MAX_GAPS 100000

void coverage_add_loss(struct coverage *coverage, const struct record *loss)
{
	struct stretch *last =
		coverage->gap_count ? &coverage->gaps[coverage->gap_count - 1] : NULL;

	if (!coverage->gap_count || (loss->time_ns > last->to_ns && coverage->gap_count < MAX_GAPS))
		APPEND(coverage->gaps, coverage->gap_count,
		       (struct stretch){loss->time_ns, loss->loss.end_ns});
	else if (loss->loss.end_ns > last->to_ns)
		last->to_ns = loss->loss.end_ns;
}

static void add_whole(struct coverage *coverage, int64_t from_ns, int64_t to_ns)
{
	const struct stretch stretch = {from_ns, to_ns};

	if (from_ns > to_ns || (from_ns == to_ns && !coverage_is_whole(coverage)))
		return;
	if (!coverage->whole_count ||
	    elapsed_ns(from_ns, to_ns) >
		    elapsed_ns(coverage->longest.from_ns, coverage->longest.to_ns))
		coverage->longest = stretch;
	coverage->whole_ns += elapsed_ns(from_ns, to_ns);
	APPEND(coverage->whole, coverage->whole_count, stretch);
}

void coverage_finish(struct coverage *coverage, const struct catalog *catalog, struct stretch range)
{
	free(coverage->whole);
	coverage->whole = NULL;
	coverage->whole_count = coverage->state = 0;
	coverage->whole_ns = 0;
	coverage->lacks_end = false;
	for (size_t i = 0; i < catalog->channel_count; i++) {
		const struct extent *extent = &catalog->channels[i]->extent;

		coverage->state |= extent->state;
		coverage->is_joined_late |= catalog->channels[i]->starts_midway;
		coverage->lacks_start |= extent->from_ns != INT64_MIN;
		coverage->lacks_end |= extent->until_ns < range.to_ns;
		if (extent->from_ns > range.from_ns)
			range.from_ns = extent->from_ns;
		if (extent->until_ns < range.to_ns)
			range.to_ns = extent->until_ns;
	}
	for (size_t i = 0; i < coverage->gap_count; i++) {
		const struct stretch *gap = &coverage->gaps[i];

		add_whole(coverage, range.from_ns,
			  gap->from_ns < range.to_ns ? gap->from_ns : range.to_ns);
		if (gap->to_ns > range.from_ns)
			range.from_ns = gap->to_ns;
	}
	add_whole(coverage, range.from_ns, range.to_ns);
}

void coverage_fini(struct coverage *coverage)
{
	free(coverage->gaps);
	free(coverage->whole);
}
