/* The stretches of a trace in which no event is missing. */
#ifndef CLI_ANALYSIS_COVERAGE_H
#define CLI_ANALYSIS_COVERAGE_H

#include "cli/trace/reader.h"

struct stretch {
	int64_t from_ns;
	int64_t to_ns;
};

/* Starts as zeros. */
struct coverage {
	struct stretch *gaps; /* apart from each other, in order of time */
	size_t gap_count;
	/* From coverage_finish(). */
	unsigned int state;  /* what trace_state_read() says of any of the traces */
	bool lacks_start;    /* older events were overwritten or removed */
	bool is_joined_late; /* that is because the session was running before */
	bool lacks_end;      /* some streams stop before others */
	struct stretch *whole;
	size_t whole_count;
	struct stretch longest;
	int64_t whole_ns;
};

/* Takes the losses in order. */
void coverage_add_loss(struct coverage *coverage, const struct record *loss);

/* Works out the whole stretches within `range`. */
void coverage_finish(struct coverage *coverage, const struct catalog *catalog,
		     struct stretch range);

static inline bool coverage_is_whole(const struct coverage *coverage)
{
	return !coverage->gap_count && !coverage->state && !coverage->lacks_start &&
	       !coverage->lacks_end;
}

void coverage_fini(struct coverage *coverage);

#endif
