/* What `lttng-ust stats` learns from one reading of a trace. */
#ifndef CLI_ANALYSIS_SUMMARY_H
#define CLI_ANALYSIS_SUMMARY_H

#include "cli/analysis/calls.h"
#include "cli/analysis/coverage.h"
#include "cli/analysis/durations.h"
#include "cli/analysis/query.h"
#include "cli/analysis/slowest.h"

/* Values of --by past this many, over all events or all spans, count in their totals only. */
#define SUMMARY_MAX_GROUPS 10000

/* The figures for one event name or one kind of span, or for one group within that. */
struct tally {
	const char *name; /* for a group, `a=1 b=2`; in JSON its value, or an array of them */
	uint64_t count;
	uint64_t bytes; /* events only; what follows is for spans */
	uint64_t total_ns;
	uint64_t self_ns;
	struct split split; /* of the total */
	struct durations durations;
	struct durations self_durations; /* if the summary `keeps_self_durations` */
	struct covers covers;            /* of a group */
	struct split_covers split_covers;
	uint64_t never_ended;
	uint64_t never_begun;
	uint64_t fates[SPAN_FATE_COUNT]; /* of those two */
	uint64_t rank;                   /* the figure that it is sorted by */
	struct tally **groups;
	size_t group_count; /* of the first, which have counted something */
	size_t made_group_count;
};

struct tally_set {
	struct map totals;
	struct map groups;
	struct tally **by_idx; /* of the event type, or of the kind of span; NULL until used */
	size_t idx_count;
	struct tally **sorted; /* the totals that counted anything, largest first */
	size_t sorted_count;
	bool has_overflowed;
};

struct cpu_loss {
	int64_t cpu;
	uint64_t events;
	uint64_t packets;
};

struct summary {
	const struct query *options;
	struct pairing pairing;
	struct tally_set events;
	struct tally_set spans;
	struct map losses; /* of struct cpu_loss */
	struct cpu_loss lost;
	uint64_t count;
	uint64_t bytes;
	int64_t origin_ns;
	int64_t first_ns;
	int64_t last_ns;
	struct coverage coverage;
	/* The caller may set these two before the reading. */
	struct calls *calls;
	bool keeps_self_durations;
	struct slowest slowest;
	struct text key;
};

/* Says what is wrong with the options, if anything. It needs summary_fini() either way. */
bool summary_init(struct summary *summary, const struct query *options,
		  const struct catalog *catalog);

/* Takes the records that are at hand, ends the open spans, and arranges the result. */
void summary_read(struct summary *summary, struct reader *reader);

/* The first and the last of those, for events that are still coming. Returns the last step. */
enum source_step summary_take(struct summary *summary, struct reader *reader, uint64_t most);
void summary_arrange(struct summary *summary, const struct reader *reader);

void summary_fini(struct summary *summary);

/* Events a second, over the time from the first selected event to the last. */
double summary_rate(const struct summary *summary, uint64_t count);

#endif
