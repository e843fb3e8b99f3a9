/* Which events begin and end which kinds of span. */
#ifndef CLI_READ_SPAN_KIND_H
#define CLI_READ_SPAN_KIND_H

#include "cli/read/span.h"

/* In a type's list, the roles that end come first. */
struct role {
	const struct span_kind *kind;
	bool ends;
	struct role *next;
};

bool span_kinds_find(struct pairing *pairing, const struct catalog *catalog,
		     const struct words *rules, const bool *named);
void span_kinds_free(struct pairing *pairing);

#endif
