#include "cli/analysis/profile.h"

static struct profile *profile_of(struct pairing *pairing)
{
	return CONTAINER_OF(pairing, struct profile, pairing);
}

static void keep_if_slow(struct profile *profile, const struct span *span)
{
	const struct slow_span *slow = slowest_find(profile->slowest, span);
	struct call call = span->calls ? *span->calls : (struct call){0};

	if (!slow)
		return;
	call.kind = span->kind;
	call.count = 1;
	call.total_ns = span->duration_ns;
	call.split = span->split;
	call.self_ns += span->is_nested ? span->self_ns : span->duration_ns;
	calls_copy(&profile->calls, profile->slow_trees[slow - profile->slowest->spans], &call);
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	struct profile *profile = profile_of(pairing);

	if (profile->slowest && span->fate == SPAN_PAIRED)
		keep_if_slow(profile, span);
	calls_closed(&profile->calls, span);
}

static void on_unnested(struct pairing *pairing, struct span *span, struct span *heir)
{
	calls_unnested(&profile_of(pairing)->calls, span, heir);
}

bool profile_init(struct profile *profile, const struct query *options,
		  const struct catalog *catalog, const struct slowest *slowest)
{
	static const struct span_handlers handlers = {.closed = on_closed, .unnested = on_unnested};

	*profile = (struct profile){
		.options = options, .calls.by_thread = options->by_thread, .slowest = slowest};
	if (slowest)
		profile->slow_trees = must(calloc(slowest->count + 1, sizeof(struct call *)));
	for (size_t i = 0; slowest && i < slowest->count; i++)
		profile->slow_trees[i] = calls_create(&profile->calls);
	return query_start_pairing(options, &profile->pairing, &handlers, catalog);
}

static bool is_wanted(const struct profile *profile, const struct record *record)
{
	const struct selection *selection = &profile->options->selection;
	const struct span *around;

	if (profile->slowest || selection_accepts(selection, record))
		return true;
	around = selection->filter && record->type
			 ? pairing_innermost(&profile->pairing, record->thread)
			 : NULL;
	return around && around->is_selected;
}

void profile_read(struct profile *profile, struct reader *reader)
{
	const uint64_t last = profile->slowest ? profile->slowest->last_ordinal : UINT64_MAX;
	struct calls *calls = &profile->calls;

	for (const struct record *record;
	     (record = reader_next(reader)) && record->ordinal <= last;)
		pairing_feed(&profile->pairing, record, is_wanted(profile, record));
	pairing_finish(&profile->pairing);
	reader_hide_progress(reader);
	if (!calls->by_thread)
		calls_root(calls, NULL);
	for (size_t i = 0; !profile->slowest && i < calls->tree_count; i++) {
		if (calls->trees[i].root)
			calls_settle(calls, calls->trees[i].root);
	}
}

void profile_fini(struct profile *profile)
{
	for (size_t i = 0; profile->slowest && i < profile->slowest->count; i++)
		calls_release(&profile->calls, profile->slow_trees[i]);
	free(profile->slow_trees);
	calls_fini(&profile->calls);
	pairing_fini(&profile->pairing);
}
