#include "cli/analysis/summary.h"

static void set_init(struct tally_set *set)
{
	set->totals.record_size = set->groups.record_size = sizeof(struct tally);
}

/* Types of one name, from several layouts or several traces, share a tally. */
static NOINLINE struct tally *add_total(struct tally_set *set, size_t idx, const char *name)
{
	while (set->idx_count <= idx)
		APPEND(set->by_idx, set->idx_count, NULL);
	set->by_idx[idx] = map_find(&set->totals, name, strlen(name))
				   ?: map_add(&set->totals, name, strlen(name));
	set->by_idx[idx]->name = name;
	return set->by_idx[idx];
}

static inline struct tally *total_of(struct tally_set *set, size_t idx, const char *name)
{
	return likely(idx < set->idx_count && set->by_idx[idx]) ? set->by_idx[idx]
								: add_total(set, idx, name);
}

static struct tally *span_total(struct summary *summary, const struct span_kind *kind)
{
	return total_of(&summary->spans, kind->idx, kind->name);
}

/* False if the event has none of the fields. One that it lacks shows as `-`, or as null. */
static bool add_group_name(const struct query *options, const struct record *record,
			   struct text *name)
{
	const bool is_array = options->as_json && options->by_count > 1;
	bool has_any = false;

	text_add(name, is_array ? "[" : "");
	for (size_t i = 0; i < options->by_count; i++) {
		text_add(name, !i ? "" : is_array ? "," : " ");
		if (!options->as_json)
			text_printf(name, "%s=", options->by[i].path->text);
		if (field_ref_render(&options->by[i], record, options->as_json, name))
			has_any = true;
		else
			text_add(name, options->as_json ? "null" : "-");
	}
	text_add(name, is_array ? "]" : "");
	return has_any;
}

/* NULL without those fields, or past the limit. */
static struct tally *find_group(struct summary *summary, struct tally_set *set, struct tally *total,
				const struct record *record)
{
	const struct query *options = summary->options;
	struct text *key = &summary->key;
	struct tally *group;

	key->length = 0;
	text_add_bytes(key, &total, sizeof(total));
	if (!add_group_name(options, record, key))
		return NULL;
	group = map_find(&set->groups, key->bytes, key->length);
	if (group)
		return group;
	if (set->groups.count == SUMMARY_MAX_GROUPS) {
		set->has_overflowed = true;
		return NULL;
	}
	group = map_add(&set->groups, key->bytes, key->length);
	group->name = map_key(&set->groups, group) + sizeof(total);
	APPEND(total->groups, total->made_group_count, group);
	return group;
}

static struct summary *summary_of(struct pairing *pairing)
{
	return CONTAINER_OF(pairing, struct summary, pairing);
}

/* A span is grouped by the first of its events that has the field. */
static void on_met(struct pairing *pairing, struct span *span, const struct record *record,
		   bool is_end)
{
	struct summary *summary = summary_of(pairing);
	struct tally *total = span_total(summary, span->kind);

	if (!span->tally || !is_end)
		span->tally = find_group(summary, &summary->spans, total, record) ?: span->tally;
}

static inline void count_span(const struct summary *summary, struct tally *tally,
			      const struct span *span, int64_t counted_ns)
{
	if (unlikely(span->fate != SPAN_PAIRED)) {
		++*(span->begin_ordinal ? &tally->never_ended : &tally->never_begun);
		tally->fates[span->fate]++;
		return;
	}
	tally->count++;
	tally->total_ns += counted_ns;
	tally->self_ns += span->self_ns;
	durations_add(&tally->durations, span->duration_ns);
	if (unlikely(summary->keeps_self_durations))
		durations_add(&tally->self_durations, span->self_ns);
}

static NOINLINE void count_in_group(const struct summary *summary, const struct span *span)
{
	struct tally *group = span->tally;
	const bool is_paired = span->fate == SPAN_PAIRED;
	const int64_t counted_ns = is_paired ? span_count_once(span, &group->covers) : 0;

	count_span(summary, group, span, counted_ns);
	if (is_paired) {
		const struct split split = span_split_once(span, counted_ns, &group->split_covers);

		split_add(&group->split, &split);
	}
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	struct summary *summary = summary_of(pairing);
	const bool is_paired = span->fate == SPAN_PAIRED;

	if (unlikely(summary->calls))
		calls_closed(summary->calls, span);
	if (!span->is_selected)
		return;
	count_span(summary, span_total(summary, span->kind), span, span->counted_ns);
	if (unlikely(pairing->has_switches) && is_paired)
		split_add(&span_total(summary, span->kind)->split, &span->counted_split);
	if (unlikely(span->tally))
		count_in_group(summary, span);
	if (unlikely(span->duration_ns > summary->slowest.least_ns) && is_paired &&
	    (!summary->options->root || span_kind_is_named(span->kind, summary->options->root)))
		slowest_add(&summary->slowest, span);
}

static void on_unnested(struct pairing *pairing, struct span *span, struct span *heir)
{
	if (summary_of(pairing)->calls)
		calls_unnested(summary_of(pairing)->calls, span, heir);
}

bool summary_init(struct summary *summary, const struct query *options,
		  const struct catalog *catalog)
{
	const struct span_handlers handlers = {.met = options->by_count ? on_met : NULL,
					       .closed = on_closed,
					       .unnested = on_unnested};

	*summary = (struct summary){.options = options,
				    .losses = {.record_size = sizeof(struct cpu_loss)}};
	set_init(&summary->events);
	set_init(&summary->spans);
	slowest_init(&summary->slowest, options->slowest);
	return query_start_pairing(options, &summary->pairing, &handlers, catalog);
}

static inline void count_event(struct summary *summary, const struct record *record)
{
	const struct event_type *type = record->type;
	struct tally *total = total_of(&summary->events, type->idx, type->name), *group;
	const uint64_t bytes = value_size(record->payload);

	if (unlikely(!summary->count++))
		summary->first_ns = record->time_ns;
	summary->last_ns = record->time_ns;
	summary->bytes += bytes;
	total->count++;
	total->bytes += bytes;
	if (likely(!summary->options->by_count))
		return;
	group = find_group(summary, &summary->events, total, record);
	if (group) {
		group->count++;
		group->bytes += bytes;
	}
}

static void count_loss(struct summary *summary, const struct record *record)
{
	struct cpu_loss *loss = map_find(&summary->losses, &record->cpu, sizeof(record->cpu));

	coverage_add_loss(&summary->coverage, record);
	if (record->loss.is_chosen)
		return;
	if (!loss) {
		loss = map_add(&summary->losses, &record->cpu, sizeof(record->cpu));
		loss->cpu = record->cpu;
	}
	*(record->loss.of_packets ? &loss->packets : &loss->events) += record->loss.count;
	*(record->loss.of_packets ? &summary->lost.packets : &summary->lost.events) +=
		record->loss.count;
}

static bool is_used(const struct tally *tally)
{
	return tally->count || tally->never_ended || tally->never_begun;
}

static uint64_t figure_of(struct tally *tally, enum sort_column column)
{
	static const unsigned int thousandths[] = {
		[SORT_MIN] = 0, [SORT_P50] = 500, [SORT_P90] = 900, [SORT_P99] = 990};

	switch (column) {
	case SORT_TOTAL:
		return tally->total_ns;
	case SORT_SELF:
		return tally->self_ns;
	case SORT_COUNT:
		return tally->count;
	case SORT_NAME:
		return 0;
	case SORT_MAX:
		return tally->durations.max_ns;
	case SORT_UNPAIRED:
		return tally->never_begun + tally->never_ended;
	case SORT_BYTES:
		return tally->bytes;
	case SORT_RUNNING:
	case SORT_ASLEEP:
	case SORT_PREEMPTED:
		return tally->split.ns[column - SORT_RUNNING];
	default:
		return durations_percentile_ns(&tally->durations, thousandths[column]);
	}
}

static int compare_names(const void *left, const void *right)
{
	return strverscmp((*(struct tally *const *)left)->name,
			  (*(struct tally *const *)right)->name);
}

/* Among equals, spans go by the time that they took in all, and events by their count. */
static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = *(struct tally *const *)left, *b = *(struct tally *const *)right;

	if (a->rank != b->rank)
		return a->rank > b->rank ? -1 : 1;
	if (a->total_ns != b->total_ns)
		return a->total_ns > b->total_ns ? -1 : 1;
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return strverscmp(a->name, b->name);
}

/* Puts those that are in use first, and returns their number. */
static size_t sort_used(struct tally **tallies, size_t count, enum sort_column column)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct tally *tally = tallies[i];

		tally->rank = figure_of(tally, column);
		if (is_used(tally)) {
			tallies[i] = tallies[kept];
			tallies[kept++] = tally;
		}
	}
	if (kept)
		qsort(tallies, kept, sizeof(*tallies),
		      column == SORT_NAME ? compare_names : compare_tallies);
	return kept;
}

static void set_sort(struct tally_set *set, enum sort_column column)
{
	free(set->sorted);
	set->sorted = must(calloc(set->totals.count + 1, sizeof(*set->sorted)));
	for (size_t i = 0; i < set->totals.count; i++) {
		struct tally *total = set->sorted[i] = set->totals.records[i];

		total->group_count = sort_used(total->groups, total->made_group_count, column);
	}
	set->sorted_count = sort_used(set->sorted, set->totals.count, column);
}

enum source_step summary_take(struct summary *summary, struct reader *reader, uint64_t most)
{
	const struct selection *selection = &summary->options->selection;
	enum source_step step = SOURCE_RECORD;

	for (; most && step != SOURCE_AGAIN && step != SOURCE_END; most--) {
		const struct record *record;
		bool is_selected;

		step = reader_step(reader, &record);
		if (unlikely(step != SOURCE_RECORD))
			continue;
		is_selected = selection_accepts(selection, record);
		if (likely(is_selected && record->type))
			count_event(summary, record);
		else if (is_selected)
			count_loss(summary, record);
		pairing_feed(&summary->pairing, record, is_selected);
	}
	return step;
}

void summary_arrange(struct summary *summary, const struct reader *reader)
{
	coverage_finish(&summary->coverage, reader_catalog(reader),
			(struct stretch){summary->first_ns, summary->last_ns});
	summary->origin_ns = reader_origin_ns(reader);
	set_sort(&summary->events, summary->options->sort);
	set_sort(&summary->spans, summary->options->sort);
}

void summary_read(struct summary *summary, struct reader *reader)
{
	summary_take(summary, reader, UINT64_MAX);
	pairing_finish(&summary->pairing);
	reader_hide_progress(reader);
	summary_arrange(summary, reader);
}

double summary_rate(const struct summary *summary, uint64_t count)
{
	int64_t duration_ns = elapsed_ns(summary->first_ns, summary->last_ns);

	return duration_ns > 0 ? (double)count * 1e9 / (double)duration_ns : 0;
}

static void release_tallies(struct map *tallies)
{
	for (size_t i = 0; i < tallies->count; i++) {
		struct tally *tally = tallies->records[i];

		durations_fini(&tally->durations);
		durations_fini(&tally->self_durations);
		covers_fini(&tally->covers);
		split_covers_fini(&tally->split_covers);
		free(tally->groups);
	}
	map_fini(tallies);
}

static void set_fini(struct tally_set *set)
{
	release_tallies(&set->totals);
	release_tallies(&set->groups);
	free(set->by_idx);
	free(set->sorted);
}

void summary_fini(struct summary *summary)
{
	slowest_fini(&summary->slowest);
	set_fini(&summary->events);
	set_fini(&summary->spans);
	map_fini(&summary->losses);
	coverage_fini(&summary->coverage);
	text_fini(&summary->key);
	pairing_fini(&summary->pairing);
}
