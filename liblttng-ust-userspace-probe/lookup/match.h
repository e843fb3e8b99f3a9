/* Comparing a specification's names with those of a file. */
#ifndef PROBE_LOOKUP_MATCH_H
#define PROBE_LOOKUP_MATCH_H

#include "liblttng-ust-userspace-probe/lookup/binary.h"
#include "liblttng-ust-userspace-probe/lookup/spec.h"

#define PROBE_NEAR_COUNT 5

/* `path` is the name under which the object was loaded. */
bool probe_matches_object(const struct probe_spec *spec, const char *path, const char *soname);

/* Returns the name by which the function matches, to be freed, or NULL. */
char *probe_match_function(const struct probe_spec *spec, const struct probe_function *function);

bool probe_matches_site(const struct probe_spec *spec, const struct probe_sdt_site *site);

/* The names closest to one that was not found, best first. Starts as zeros. */
struct probe_near {
	char names[PROBE_NEAR_COUNT][128];
	unsigned distances[PROBE_NEAR_COUNT];
	unsigned count;
	bool saw_binary; /* some object answered to BINARY */
};

void probe_near_search(struct probe_near *near, const struct probe_spec *spec, const char *path,
		       const struct probe_binary *binary);

/* Says that the specification matched nothing, and what comes close. */
void probe_near_explain(const struct probe_near *near, const struct probe_spec *spec,
			struct probe_problem *problem);

#endif
