/* Which events begin and end which kinds of span. */
#ifndef CLI_ANALYSIS_SPAN_KIND_H
#define CLI_ANALYSIS_SPAN_KIND_H

#include "cli/analysis/span.h"

/* In a type's list, the roles that end come first. */
struct role {
	const struct span_kind *kind;
	bool ends;
	struct role *next;
};

/* For a name that may begin or end a span, the length of what precedes its suffix; else 0. */
size_t span_stem_length(const char *name, bool *ends);

bool span_kinds_find(struct pairing *pairing, const struct words *rules);

/* Takes in the types that the catalog has gained. False after a message about a rule. */
bool span_kinds_update(struct pairing *pairing);
void span_kinds_free(struct pairing *pairing);

#endif
