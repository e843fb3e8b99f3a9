/* From the names and paths in a probe to the values that it records. */
#ifndef CLI_DEBUG_VALUES_H
#define CLI_DEBUG_VALUES_H

#include "binary/match.h"
#include "cli/base/words.h"
#include "cli/debug/index.h"

/* The texts are for the user, and for words_fini(). */
struct values_report {
	struct words mistakes; /* paths that could not be followed */
	struct words left_out; /* by "...", or the result */
};

/* Gives the match the values that the specification asks for: all, unless it has paths. */
void values_find(struct probe_match *match, const struct probe_spec *spec,
		 struct debug_index *index, Dwarf_Die *function, struct values_report *report);

#endif
