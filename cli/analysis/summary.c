#include "cli/analysis/summary.h"

static void set_init(struct tally_set *set)
{
	set->totals.record_size = set->groups.record_size = sizeof(struct tally);
}

/* Types of one name, from several layouts or several traces, share a tally. */
static struct tally *total_of(struct tally_set *set, size_t idx, const char *name)
{
	while (set->idx_count <= idx)
		APPEND(set->by_idx, set->idx_count, NULL);
	if (!set->by_idx[idx]) {
		set->by_idx[idx] = map_find(&set->totals, name, strlen(name))
					   ?: map_add(&set->totals, name, strlen(name));
		set->by_idx[idx]->name = name;
	}
	return set->by_idx[idx];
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

/* NULL without --by, without that field, or past the limit. */
static struct tally *find_group(struct summary *summary, struct tally_set *set, struct tally *total,
				const struct record *record)
{
	const struct query *options = summary->options;
	struct text *key = &summary->key;
	struct tally *group;

	if (!options->by_count)
		return NULL;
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
	APPEND(total->groups, total->group_count, group);
	return group;
}

static struct summary *summary_of(struct pairing *pairing)
{
	return CONTAINER_OF(pairing, struct summary, pairing);
}

/* A span counts if either of its events is selected, and groups by the first with the field. */
static void on_event_of_span(struct pairing *pairing, struct span *span,
			     const struct record *record)
{
	struct summary *summary = summary_of(pairing);

	span->is_selected |= summary->is_selected;
	if (!span->tally)
		span->tally = find_group(summary, &summary->spans, span_total(summary, span->kind),
					 record);
}

static void count_span(struct tally *tally, int64_t duration_ns)
{
	tally->count++;
	durations_add(&tally->durations, duration_ns);
}

static void on_ended(struct pairing *pairing, struct span *span, const struct record *end)
{
	struct summary *summary = summary_of(pairing);
	int64_t duration_ns = span_duration_ns(span, end->time_ns);

	on_event_of_span(pairing, span, end);
	if (!span->is_selected)
		return;
	count_span(span_total(summary, span->kind), duration_ns);
	if (span->tally)
		count_span(span->tally, duration_ns);
	summary->lacks_thread |= !span->kind->key.path && span->thread->tid == ID_UNKNOWN;
	slowest_offer(&summary->slowest, span, end);
}

static void on_never_ended(struct pairing *pairing, struct span *span)
{
	span_total(summary_of(pairing), span->kind)->never_ended += span->is_selected;
	if (span->tally)
		span->tally->never_ended += span->is_selected;
}

static void on_never_begun(struct pairing *pairing, const struct span_kind *kind,
			   const struct record *end)
{
	struct summary *summary = summary_of(pairing);
	struct tally *total = span_total(summary, kind), *group;

	if (!summary->is_selected)
		return;
	total->never_begun++;
	group = find_group(summary, &summary->spans, total, end);
	if (group)
		group->never_begun++;
}

bool summary_init(struct summary *summary, const struct query *options,
		  const struct catalog *catalog)
{
	static const struct span_handlers handlers = {on_event_of_span, on_ended, on_never_ended,
						      on_never_begun};
	struct pairing *pairing = &summary->pairing;
	bool valid;

	*summary = (struct summary){.options = options,
				    .losses = {.record_size = sizeof(struct cpu_loss)}};
	valid = pairing_init(pairing, &handlers, catalog, &options->span_rules,
			     &options->selection);
	set_init(&summary->events);
	set_init(&summary->spans);
	slowest_init(&summary->slowest, options->slowest);
	return valid;
}

static void count_event(struct summary *summary, const struct record *record)
{
	struct tally *total = total_of(&summary->events, record->type->idx, record->type->name);
	struct tally *group = find_group(summary, &summary->events, total, record);
	uint64_t bytes = value_size(record->payload);

	if (!summary->count++)
		summary->first_ns = record->time_ns;
	summary->last_ns = record->time_ns;
	summary->bytes += bytes;
	total->count++;
	total->bytes += bytes;
	if (group) {
		group->count++;
		group->bytes += bytes;
	}
}

static void count_loss(struct summary *summary, const struct record *record)
{
	struct cpu_loss *loss = map_find(&summary->losses, &record->cpu, sizeof(record->cpu));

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

/* Spans go by the time that they took in all, events by their count. */
static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = *(struct tally *const *)left, *b = *(struct tally *const *)right;

	if (a->durations.total_ns != b->durations.total_ns)
		return a->durations.total_ns > b->durations.total_ns ? -1 : 1;
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return strverscmp(a->name, b->name);
}

/* Returns how many are left. */
static size_t prune_and_sort(struct tally **tallies, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (is_used(tallies[i]))
			tallies[kept++] = tallies[i];
	}
	if (kept)
		qsort(tallies, kept, sizeof(*tallies), compare_tallies);
	return kept;
}

static void set_sort(struct tally_set *set)
{
	set->sorted = must(calloc(set->totals.count + 1, sizeof(*set->sorted)));
	for (size_t i = 0; i < set->totals.count; i++) {
		struct tally *total = set->sorted[i] = set->totals.records[i];

		total->group_count = prune_and_sort(total->groups, total->group_count);
	}
	set->sorted_count = prune_and_sort(set->sorted, set->totals.count);
}

void summary_read(struct summary *summary, struct reader *reader)
{
	for (const struct record *record; (record = reader_next(reader));) {
		summary->is_selected = selection_accepts(&summary->options->selection, record);
		if (summary->is_selected)
			(record->type ? count_event : count_loss)(summary, record);
		if (record->type)
			pairing_feed(&summary->pairing, record);
	}
	pairing_finish(&summary->pairing);
	set_sort(&summary->events);
	set_sort(&summary->spans);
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
	text_fini(&summary->key);
	pairing_fini(&summary->pairing);
}
