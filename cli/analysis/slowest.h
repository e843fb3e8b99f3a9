/*
 * The longest spans, and what their processes did meanwhile. The first reading of the trace finds
 * them; a second, which knows where to look, gathers the rest.
 */
#ifndef CLI_ANALYSIS_SLOWEST_H
#define CLI_ANALYSIS_SLOWEST_H

#include "cli/analysis/query.h"
#include "cli/analysis/span.h"

#define ACTIVITY_SAMPLES 3

/* One span or event. Its texts are in the output's syntax, plain or JSON. */
struct sample {
	const struct thread *thread;
	int64_t begin_ns;
	int64_t duration_ns; /* -1 for an event, and for a span that never ended */
	int64_t relevance;
	char *payload;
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
	uint64_t begin_ordinal;
	uint64_t end_ordinal;
	int64_t pid;
	struct sample self;
	char *end_payload;
	struct map activities;
	const struct activity **sorted; /* those inside first, then spans, then by relevance */
};

struct slowest {
	size_t limit;
	size_t count;
	struct slow_span *spans; /* longest first */
	struct reader *reader;   /* the second, which the samples refer to */
};

void slowest_init(struct slowest *slowest, size_t limit);
void slowest_offer(struct slowest *slowest, const struct span *span, const struct record *end);

/* Reads the trace again. On failure it says why. */
bool slowest_investigate(struct slowest *slowest, const struct query *options);
void slowest_fini(struct slowest *slowest);

#endif
