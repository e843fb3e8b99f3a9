/* Which of a trace's events the user asked for. */
#ifndef CLI_ANALYSIS_SELECTION_H
#define CLI_ANALYSIS_SELECTION_H

#include "cli/base/words.h"
#include "cli/trace/reader.h"

/* Starts as zeros, which select everything. */
struct selection {
	struct words included;
	struct words excluded;
	bool has_loglevel;
	int loglevel; /* the least severe that is wanted */
	struct lttng_ust_ctl_filter *filter;
	const char *from;
	const char *to;
	int64_t *pids;
	size_t pid_count;
	/* From selection_bind(). */
	const struct catalog *catalog;
	struct verdicts *verdicts;
	int64_t from_ns;
	int64_t to_ns;
	bool takes_all;
};

/* These say what is wrong, if anything is. */
bool selection_add_pids(struct selection *selection, const char *text);
bool selection_bind(struct selection *selection, const struct reader *reader);

/* Whether -e, -x and --loglevel leave the type in. */
bool selection_names(const struct selection *selection, const struct event_type *type);

bool selection_test(const struct selection *selection, const struct record *record);

/* A loss is selected by its times alone. */
static inline bool selection_accepts(const struct selection *selection, const struct record *record)
{
	return (selection->takes_all && record->type && !record->type->is_reserved) ||
	       selection_test(selection, record);
}

void selection_fini(struct selection *selection);

/* Says that no event has such a name, and which comes nearest. */
void selection_report_unknown(const char *name, const struct catalog *catalog);

#endif
