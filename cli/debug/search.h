/* Looking probes up in one program or library, with the help of its debug information. */
#ifndef CLI_DEBUG_SEARCH_H
#define CLI_DEBUG_SEARCH_H

#include "binary/match.h"
#include "cli/base/words.h"
#include "cli/debug/index.h"

struct search;

/* `fd` is the open file, or -1. Returns 0 or a negative errno. */
int search_open(struct search **search, const char *path, int fd, struct probe_problem *problem);
void search_close(struct search *search);

/* With the functions of its separate debug file. */
struct probe_binary *search_binary(const struct search *search);

/* NULL if it has no DWARF. */
struct debug_index *search_index(struct search *search);

/* Sentences for the user. */
struct search_report {
	struct words problems; /* something that was asked for will not be recorded */
	struct words notes;
};

/* `is_known` tells that the specification has matched in another file. */
void search_find(struct search *search, const struct probe_spec *spec, bool is_known,
		 struct probe_matches *matches, struct search_report *report);

/* For a specification that matched nothing: whether the file has the function only inlined. */
bool search_finds_inlined(struct search *search, const struct probe_spec *spec);

#endif
