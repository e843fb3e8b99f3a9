/* Which of a trace's events the user asked for. */
#ifndef CLI_READ_SELECTION_H
#define CLI_READ_SELECTION_H

#include "cli/read/reader.h"
#include "cli/util.h"

/* Starts as zeros, which select everything. */
struct selection {
	struct words included;
	struct words excluded;
	struct lttng_ust_ctl_filter *filter;
	const char *from;
	const char *to;
	int64_t *pids;
	size_t pid_count;
	/* From selection_bind(). */
	bool *named; /* for each type of the catalog */
	int64_t from_ns;
	int64_t to_ns;
};

/* These say what is wrong, if anything is. */
bool selection_set_filter(struct selection *selection, const char *text);
bool selection_add_pids(struct selection *selection, const char *text);
bool selection_bind(struct selection *selection, const struct reader *reader);

/* A loss is selected by its times alone. */
bool selection_accepts(const struct selection *selection, const struct record *record);
void selection_fini(struct selection *selection);

/* Says that no event has such a name, and which comes nearest. */
void selection_report_unknown(const char *name, const struct catalog *catalog);

#endif
