#include "cli/analysis/lane.h"

#include "cli/analysis/fingerprint.h"

struct lane *lane_add(struct pairing *pairing, const struct thread *thread)
{
	struct lane *lane = must(calloc(1, sizeof(*lane)));

	CDS_INIT_LIST_HEAD(&lane->open);
	CDS_INIT_LIST_HEAD(&lane->stack);
	while (pairing->lane_count <= thread->idx)
		APPEND(pairing->lanes, pairing->lane_count, NULL);
	return pairing->lanes[thread->idx] = lane;
}

void lane_unnest(struct pairing *pairing, struct span *span)
{
	struct cds_list_head *outer = span->in_stack.prev;
	struct span *heir;

	lane_pop(span);
	heir = lane_span_at(span->lane, outer);
	if (heir)
		heir->children_ns += span->children_ns;
	span->children_ns = 0;
	if (pairing->handlers.unnested)
		pairing->handlers.unnested(pairing, span, heir);
}

/* Spans that are tied by a field may go anywhere, but the others follow their thread's code. */
static bool follows_code(const struct span *span)
{
	return span->key.kind->tie < TIE_ID;
}

void lane_uncross(struct pairing *pairing, struct span *span)
{
	const struct lane *lane = span->lane;

	for (const struct span *inner = lane_top(lane); !follows_code(span) && inner != span;
	     inner = lane_span_at(lane, inner->in_stack.prev)) {
		if (follows_code(inner)) {
			lane_unnest(pairing, span);
			return;
		}
	}
	for (struct span *inner; (inner = lane_top(lane)) != span;) {
		if (inner->key.kind->tie == TIE_FRAME || inner->key.kind->tie == TIE_FUNCTION)
			inner->was_left = span->key.kind->tie == inner->key.kind->tie;
		lane_unnest(pairing, inner);
	}
}

bool lane_hears_echo(struct lane *lane, const struct record *record)
{
	const struct event_type *last = lane->last_type;
	const uint64_t print = record->payload.field ? fingerprint_any(record->payload) : 0;

	if (last && last->channel != record->type->channel && print == lane->last_print &&
	    !strcmp(last->name, record->type->name))
		return true;
	lane->last_type = record->type;
	lane->last_print = print;
	return false;
}

static const struct lane *find_lane(const struct pairing *pairing, const struct thread *thread)
{
	return thread->idx < pairing->lane_count ? pairing->lanes[thread->idx] : NULL;
}

const struct span *pairing_innermost(const struct pairing *pairing, const struct thread *thread)
{
	const struct lane *lane = find_lane(pairing, thread);

	return lane ? lane_top(lane) : NULL;
}

const struct span *pairing_outermost(const struct pairing *pairing, const struct thread *thread)
{
	const struct lane *lane = find_lane(pairing, thread);

	return lane ? lane_span_at(lane, lane->stack.next) : NULL;
}

size_t pairing_depth(const struct pairing *pairing, const struct thread *thread)
{
	const struct lane *lane = find_lane(pairing, thread);

	return lane ? lane->depth : 0;
}

int64_t span_count_once(const struct span *span, struct covers *covers)
{
	const struct cds_list_head *open = &span->lane->open;
	struct claim claim;

	if (span->changes_thread || !span->duration_ns ||
	    (!span->kind->open_count && !covers_reach(covers, span->begin_ns)))
		return span->duration_ns;
	claim = (struct claim){span->thread->idx, span->begin_ns, span->end_ns, INT64_MIN,
			       span->end_ns};
	if (open->next != open) {
		claim.newest_ns = cds_list_entry(open->prev, struct span, in_lane)->begin_ns;
		claim.oldest_ns = cds_list_entry(open->next, struct span, in_lane)->begin_ns;
	}
	return covers_claim(covers, &claim);
}
