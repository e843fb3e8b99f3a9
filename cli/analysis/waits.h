/* How long threads and spans were off the CPU, from the events of `record --sched`. */
#ifndef CLI_ANALYSIS_WAITS_H
#define CLI_ANALYSIS_WAITS_H

#include "cli/analysis/cover.h"
#include "cli/trace/source.h"

/* A thread that has been woken counts as asleep until it gets a CPU. */
enum state {
	STATE_RUNNING,
	STATE_ASLEEP,
	STATE_PREEMPTED,
	STATE_COUNT,
};

extern const char *const state_names[STATE_COUNT];

/* A time, by what its thread was doing. All zeros if that is not known. */
struct split {
	int64_t ns[STATE_COUNT];
};

static inline void split_add(struct split *to, const struct split *from)
{
	for (int state = 0; state < STATE_COUNT; state++)
		to->ns[state] = (int64_t)((uint64_t)to->ns[state] + from->ns[state]);
}

static inline bool split_is_known(const struct split *split)
{
	return split->ns[STATE_RUNNING] || split->ns[STATE_ASLEEP] || split->ns[STATE_PREEMPTED];
}

/* What each wait has counted toward one total. Starts as zeros. */
struct split_covers {
	struct covers of[STATE_COUNT];
};

/* One thread's. Starts as zeros. */
struct waits {
	enum state state;
	int64_t since_ns;
	struct split waited;     /* before then, and never running */
	bool is_selected;        /* the event that began the present wait is */
	const struct gaps *gaps; /* of its switches; NULL before the first */
};

struct gaps;
struct pairing;
struct span;

/* For the pairing. The first looks at the catalog's types. A loss ends the channel's waits. */
void waits_update(struct pairing *pairing);
void waits_take_switch(struct pairing *pairing, const struct record *record, bool is_selected);
void waits_take_loss(struct pairing *pairing, const struct gaps *gaps);
void waits_meet(struct pairing *pairing, struct span *span, const struct record *record,
		bool is_end);
void waits_close(struct span *span);

/* For `closed`: splits what span_count_once() gave, counting each wait once in the same way. */
struct split span_split_once(const struct span *span, int64_t counted_ns,
			     struct split_covers *covers);

void split_covers_fini(struct split_covers *covers);

#endif
