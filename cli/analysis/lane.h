/* The open spans of one thread, and which of them are inside which. Only the pairing uses this. */
#ifndef CLI_ANALYSIS_LANE_H
#define CLI_ANALYSIS_LANE_H

#include "cli/analysis/span.h"

struct lane {
	struct cds_list_head open;  /* all that began here, oldest first */
	struct cds_list_head stack; /* those of them that may yet prove to be nested */
	size_t depth;               /* their number */
	/* The last event, to know it if it comes again through another channel. */
	const struct event_type *last_type;
	uint64_t last_print;
	struct waits waits;
};

static inline struct span *lane_span_at(const struct lane *lane, struct cds_list_head *place)
{
	return place == &lane->stack ? NULL : cds_list_entry(place, struct span, in_stack);
}

static inline struct span *lane_top(const struct lane *lane)
{
	return lane_span_at(lane, lane->stack.prev);
}

struct lane *lane_add(struct pairing *pairing, const struct thread *thread);

static inline struct lane *lane_of(struct pairing *pairing, const struct thread *thread)
{
	if (likely(thread->idx < pairing->lane_count && pairing->lanes[thread->idx]))
		return pairing->lanes[thread->idx];
	return lane_add(pairing, thread);
}

static inline void lane_push(struct span *span)
{
	cds_list_add_tail(&span->in_stack, &span->lane->stack);
	span->lane->depth++;
	span->is_stacked = true;
}

static inline void lane_pop(struct span *span)
{
	cds_list_del(&span->in_stack);
	span->lane->depth--;
	span->is_stacked = false;
}

/* Takes a span off the stack, and gives its children to the one around it. */
void lane_unnest(struct pairing *pairing, struct span *span);

/* A span ends while others that began inside it are open. Either it or they do not nest. */
void lane_uncross(struct pairing *pairing, struct span *span);

bool lane_hears_echo(struct lane *lane, const struct record *record);

#endif
