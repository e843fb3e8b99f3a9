#include "cli/analysis/span.h"

#include "cli/analysis/span-kind.h"

/* How many spans with one key an end looks through for its own thread's. */
#define MAX_SEARCH 1024

/* The open spans of one kind on one thread, or with one key. The newest is first. */
struct pile {
	struct cds_list_head spans;
};

bool pairing_init(struct pairing *pairing, const struct span_handlers *handlers,
		  const struct catalog *catalog, const struct words *rules,
		  const struct selection *selection)
{
	*pairing = (struct pairing){.handlers = handlers,
				    .catalog = catalog,
				    .selection = selection,
				    .piles = {.record_size = sizeof(struct pile)}};
	CDS_INIT_LIST_HEAD(&pairing->open);
	return span_kinds_find(pairing, rules);
}

static struct pile *find_pile(struct pairing *pairing, const struct span_kind *kind,
			      const struct record *record, bool may_add)
{
	struct text *key = &pairing->key;
	struct pile *pile;

	key->length = 0;
	text_add_bytes(key, &kind->idx, sizeof(kind->idx));
	if (kind->key.path)
		field_ref_render(&kind->key, record, true, key);
	else
		text_add_bytes(key, &record->thread->idx, sizeof(record->thread->idx));
	pile = map_find(&pairing->piles, key->bytes, key->length);
	if (!pile && may_add) {
		pile = map_add(&pairing->piles, key->bytes, key->length);
		CDS_INIT_LIST_HEAD(&pile->spans);
	}
	return pile;
}

static void leave_thread(struct span *span)
{
	if (!cds_list_empty(&span->in_thread)) {
		cds_list_del_init(&span->in_thread);
		span->thread->depth--;
	}
}

static void release(struct pairing *pairing, struct span *span)
{
	leave_thread(span);
	cds_list_del(&span->in_all);
	cds_list_del(&span->in_pile);
	if (span->kind->key.path && cds_list_empty(&span->pile->spans))
		map_remove(&pairing->piles, span->pile);
	pairing->open_count--;
	free(span->note);
	free(span);
}

static void give_up(struct pairing *pairing, struct span *span)
{
	if (pairing->handlers->never_ended)
		pairing->handlers->never_ended(pairing, span);
	release(pairing, span);
}

static void begin(struct pairing *pairing, const struct span_kind *kind,
		  const struct record *record)
{
	struct span *span = must(malloc(sizeof(*span)));

	if (pairing->open_count == SPAN_MAX_OPEN)
		give_up(pairing, cds_list_entry(pairing->open.next, struct span, in_all));
	*span = (struct span){.kind = kind,
			      .thread = record->thread,
			      .begin_ns = record->time_ns,
			      .begin_ordinal = record->ordinal,
			      .pile = find_pile(pairing, kind, record, true)};
	cds_list_add(&span->in_pile, &span->pile->spans);
	cds_list_add_tail(&span->in_thread, &span->thread->spans);
	cds_list_add_tail(&span->in_all, &pairing->open);
	span->thread->depth++;
	pairing->open_count++;
	if (pairing->handlers->begun)
		pairing->handlers->begun(pairing, span, record);
}

/* Keys often repeat between processes: take the thread's own, else the process's, else any. */
static struct span *choose(struct pile *pile, const struct thread *thread)
{
	struct span *span, *best = NULL;
	int budget = MAX_SEARCH;

	cds_list_for_each_entry (span, &pile->spans, in_pile) {
		if (span->thread == thread)
			return span;
		if (!best || span->thread->process == thread->process ||
		    best->thread->process != thread->process)
			best = span;
		if (!--budget)
			break;
	}
	return best;
}

static void end(struct pairing *pairing, const struct span_kind *kind, const struct record *record)
{
	struct pile *pile = find_pile(pairing, kind, record, false);
	struct span *span = pile ? choose(pile, record->thread) : NULL;

	if (!span) {
		if (pairing->handlers->never_begun)
			pairing->handlers->never_begun(pairing, kind, record);
		return;
	}
	span->is_nested = span->thread == record->thread && !cds_list_empty(&span->in_thread);
	/* Those begun inside it may still end, but no longer nest. */
	while (span->is_nested && span->in_thread.next != &span->thread->spans)
		leave_thread(cds_list_entry(span->in_thread.next, struct span, in_thread));
	if (pairing->handlers->ended)
		pairing->handlers->ended(pairing, span, record);
	release(pairing, span);
}

bool pairing_feed(struct pairing *pairing, const struct record *record)
{
	const struct role *roles;

	if (pairing->type_count < pairing->catalog->count)
		span_kinds_update(pairing);
	roles = pairing->roles[record->type->idx];
	for (const struct role *role = roles; role; role = role->next)
		(role->ends ? end : begin)(pairing, role->kind, record);
	return roles;
}

void pairing_finish(struct pairing *pairing)
{
	struct span *span, *next;

	cds_list_for_each_entry_safe (span, next, &pairing->open, in_all)
		give_up(pairing, span);
}

void pairing_fini(struct pairing *pairing)
{
	static const struct span_handlers none;

	pairing->handlers = &none;
	pairing_finish(pairing);
	span_kinds_free(pairing);
	map_fini(&pairing->piles);
	text_fini(&pairing->key);
}
