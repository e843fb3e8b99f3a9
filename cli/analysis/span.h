/* Pairing the events that begin and end spans. */
#ifndef CLI_ANALYSIS_SPAN_H
#define CLI_ANALYSIS_SPAN_H

#include "cli/analysis/field.h"
#include "cli/analysis/selection.h"
#include "cli/base/words.h"

/* Past this, the oldest is given up as unpaired. */
#define SPAN_MAX_OPEN 250000

struct span_kind {
	size_t idx;
	char *name;
	const char *begin_name;
	const char *end_name; /* only of a kind that --span made */
	struct field_ref key;
};

struct tally;
struct pile;

struct span {
	const struct span_kind *kind;
	struct thread *thread; /* where it began */
	int64_t begin_ns;
	uint64_t begin_ordinal;
	/* It ends on its own thread, and before the spans that were open around its begin. */
	bool is_nested;
	/* For the handlers. They start as zeros, and the note is freed with the span. */
	bool is_selected;
	struct tally *tally;
	char *note;
	/* For the pairing. */
	struct pile *pile;
	struct cds_list_head in_pile;
	struct cds_list_head in_thread;
	struct cds_list_head in_all;
};

struct pairing;

/* Any may be NULL. An event that ends one span and begins another does so in that order. */
struct span_handlers {
	void (*begun)(struct pairing *pairing, struct span *span, const struct record *begin);
	void (*ended)(struct pairing *pairing, struct span *span, const struct record *end);
	void (*never_ended)(struct pairing *pairing, struct span *span);
	void (*never_begun)(struct pairing *pairing, const struct span_kind *kind,
			    const struct record *end);
};

struct role;

/* Handlers find their own state from its address. */
struct pairing {
	const struct span_handlers *handlers;
	struct span_kind **kinds;
	size_t kind_count;
	const struct catalog *catalog;
	const struct selection *selection;
	struct role **roles; /* a list for each of the first types of the catalog */
	size_t type_count;
	struct words waiting_rules; /* for their events to be declared */
	struct map candidates;
	struct map piles;
	struct cds_list_head open;
	size_t open_count;
	struct text key;
};

/*
 * Finds the kinds: one for each "BEGIN,END[,KEY]" of `rules`, and those that pair by their names
 * and have an event that the selection names (NULL for all). Says what is wrong with a rule.
 * It needs pairing_fini() either way.
 */
bool pairing_init(struct pairing *pairing, const struct span_handlers *handlers,
		  const struct catalog *catalog, const struct words *rules,
		  const struct selection *selection);

/* Takes each event in turn. False if it neither begins nor ends any kind of span. */
bool pairing_feed(struct pairing *pairing, const struct record *record);

/* Gives up the spans that are still open. */
void pairing_finish(struct pairing *pairing);
void pairing_fini(struct pairing *pairing);

static inline int64_t span_duration_ns(const struct span *span, int64_t end_ns)
{
	return end_ns > span->begin_ns ? elapsed_ns(span->begin_ns, end_ns) & INT64_MAX : 0;
}

#endif
