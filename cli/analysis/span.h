/*
 * The span engine: it takes records in time order, from a file or as they come, and pairs the
 * events that begin and end spans. What it cannot pair for certain it closes as unpaired.
 */
#ifndef CLI_ANALYSIS_SPAN_H
#define CLI_ANALYSIS_SPAN_H

#include <urcu/list.h>

#include "cli/analysis/span-kind.h"

/* Past this, the oldest is given up as unpaired. */
#define SPAN_MAX_OPEN 250000

enum span_fate {
	SPAN_PAIRED,
	SPAN_ALONE,     /* the trace has no partner for its event */
	SPAN_IN_GAP,    /* events that may be missing could have been its partner */
	SPAN_ABANDONED, /* a call that was left without a return, as by an exception */
	SPAN_UNORDERED, /* the clock is too coarse to tell its partner */
	SPAN_CROWDED,   /* too many were open */
	SPAN_FATE_COUNT,
};

struct tally;
struct call;
struct lane;
struct functions;
struct survey;

/* What an end must share with a begin. */
struct span_key {
	struct span_kind *kind;
	uintptr_t scope; /* the address of the thread or the process, or 0 */
	uint64_t value;
};

struct span {
	struct span_kind *kind;
	struct thread *thread;     /* of its begin if it has one, else of its end */
	struct thread *end_thread; /* if it has an end */
	int64_t begin_ns;
	uint64_t begin_ordinal; /* 0 if it has no begin */
	int64_t end_ns;
	uint64_t end_ordinal; /* 0 if it has no end */
	bool is_selected;     /* either of its events is */
	/* These are set when it closes, and all but the first only if it is paired. */
	uint8_t fate;        /* enum span_fate */
	bool changes_thread; /* it ends on another */
	bool is_nested;      /* it keeps to its thread, and crosses no other span there */
	int64_t duration_ns;
	int64_t counted_ns;  /* less what its kind's total has of its thread already */
	int64_t self_ns;     /* less its children's */
	struct span *parent; /* the open span around a nested one, or NULL; see `unnested` */
	/* For the handlers. They start as NULL, and the notes are freed with the span. */
	struct tally *tally;
	struct call *calls;
	char *note;
	char *end_note;
	const struct event_type *end_type; /* not cleared */
	/* For the pairing. */
	bool is_stacked;
	bool is_doubtful;
	bool lacks_shared;
	bool was_left; /* a call around it has returned */
	int64_t cpu;
	int64_t children_ns;
	struct span_key key;
	struct lane *lane;
	const struct gaps *gaps;
	struct span *next_in_bucket;
	struct span **link_in_bucket;
	struct cds_list_head in_stack;
	struct cds_list_head in_lane;
	struct cds_list_head in_all;
	uint64_t shared[SPAN_MAX_SHARED];
	/* All zeros unless the pairing `has_switches`. The first two are set if it is paired. */
	struct split split;         /* of `duration_ns` */
	struct split counted_split; /* of `counted_ns` */
	struct split waited_at_begin;
	struct split waited_at_end;
	bool is_followed; /* its thread's switches are in the trace */
};

struct pairing;

/* Any may be NULL. An event that ends one span and begins another does so in that order. */
struct span_handlers {
	/*
	 * One of a span's events, whose values last only for the call. An end that was stamped
	 * early comes before its begin.
	 */
	void (*met)(struct pairing *pairing, struct span *span, const struct record *record,
		    bool is_end);
	/* The last call for each span, paired or not. */
	void (*closed)(struct pairing *pairing, struct span *span);
	/* An open span proves to be nobody's parent. Its children are the heir's, if any. */
	void (*unnested)(struct pairing *pairing, struct span *span, struct span *heir);
	/* A selected wait, or a part of one that crosses no span's event, has lasted until
	 * `end_ns`. */
	void (*waited)(struct pairing *pairing, const struct thread *thread,
		       const struct waits *waits, int64_t end_ns);
};

struct pairing_setup {
	const struct span_handlers *handlers;
	const struct catalog *catalog;
	const struct words *rules;         /* as for span_kinds_init() */
	const struct selection *selection; /* likewise */
	char *const *traces;               /* where to read ahead, or NULL if nowhere */
};

/* Handlers find their own state from its address. */
struct pairing {
	struct span_handlers handlers;
	struct pairing_setup setup;
	struct span_kinds kinds;
	uint64_t fates[SPAN_FATE_COUNT]; /* of the selected spans */
	uint64_t echo_count;             /* events that came again through another channel */
	bool has_losses;
	bool has_switches;
	bool is_selected;    /* the current record */
	struct lane **lanes; /* by thread */
	size_t lane_count;
	struct span **buckets;
	struct span *spare;
	struct cds_list_head open;  /* oldest first */
	struct cds_list_head early; /* ends whose begins may still come, oldest first */
	size_t open_count;          /* of both */
	struct map gaps;
	struct functions *functions;
	struct survey *survey;
};

/* Says what is wrong with a rule. It needs pairing_fini() either way. */
bool pairing_init(struct pairing *pairing, const struct pairing_setup *setup);

/* Takes every record, losses too. False if it neither begins nor ends any kind of span. */
bool pairing_feed(struct pairing *pairing, const struct record *record, bool is_selected);

/* Closes the spans that are still open. */
void pairing_finish(struct pairing *pairing);
void pairing_fini(struct pairing *pairing);

/* Of the spans that wait for their end, or NULL. */
const struct span *pairing_oldest(const struct pairing *pairing);

/* The open spans that a thread is inside: the two extremes, or NULL; and their number. */
const struct span *pairing_innermost(const struct pairing *pairing, const struct thread *thread);
const struct span *pairing_outermost(const struct pairing *pairing, const struct thread *thread);
size_t pairing_depth(const struct pairing *pairing, const struct thread *thread);

/* For `closed`: a paired span's share of a total of the handler's own, as in `counted_ns`. */
int64_t span_count_once(const struct span *span, struct covers *covers);

#endif
