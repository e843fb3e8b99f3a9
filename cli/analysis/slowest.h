/*
 * The longest spans, and what their processes did meanwhile. The first reading of the trace finds
 * them, a second finds their company, and a third fetches the few payloads that will be shown.
 */
#ifndef CLI_ANALYSIS_SLOWEST_H
#define CLI_ANALYSIS_SLOWEST_H

#include "cli/analysis/query.h"
#include "cli/analysis/span.h"

#define ACTIVITY_SAMPLES 3

/* One span or event. */
struct sample {
	uint64_t ordinal;
	int64_t begin_ns;
	int64_t duration_ns; /* -1 for an event, and for a span that never ended */
	int64_t relevance;
	/* From slowest_fetch(). The texts are in the output's syntax, plain or JSON. */
	char *payload;
	char *thread;
};

/* The spans or events of one name that kept a slow span company, and the most telling of them. */
struct activity {
	const char *name;
	bool is_span;
	bool is_inside; /* on the slow span's own thread */
	uint64_t count;
	size_t sample_count;
	struct sample samples[ACTIVITY_SAMPLES];
};

struct slow_span {
	const struct span_kind *kind;
	/* Threads and processes have the same numbers in every reading. */
	size_t thread_idx;
	size_t process_idx;
	struct sample self;
	struct sample end;
	struct split split;
	struct map activities;
	/* The last activity outside and inside, and the very string that each was found by. */
	struct activity *latest[2];
	const char *latest_name[2];
	const struct activity **sorted; /* those inside first, then spans, then by relevance */
};

struct slowest {
	size_t limit;
	size_t count;
	struct slow_span *spans; /* longest first */
	int64_t least_ns;        /* a span must be longer to get in */
	uint64_t last_ordinal;   /* of all their events, or later */
	int64_t origin_ns;       /* of the trace; from slowest_fetch() */
};

void slowest_init(struct slowest *slowest, size_t limit);

/* Takes a paired span that is longer than `least_ns`. */
void slowest_add(struct slowest *slowest, const struct span *span);

/* The one that a span of another reading is, or NULL. */
const struct slow_span *slowest_find(const struct slowest *slowest, const struct span *span);

/* Each of these reads the trace again. On failure it says why. */
bool slowest_find_company(struct slowest *slowest, const struct query *options);
bool slowest_fetch(struct slowest *slowest, const struct query *options);

void slowest_fini(struct slowest *slowest);

#endif
