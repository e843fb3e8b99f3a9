/* From a specification to the functions and SDT sites of one object, and hooks on them. */
#ifndef PROBE_ATTACH_TARGETS_H
#define PROBE_ATTACH_TARGETS_H

#include "liblttng-ust-userspace-probe/attach/hooks.h"

struct target {
	struct attachment *attachment;
	const struct probe_match *match;
	const struct probe_sdt_site *site; /* NULL for a function */
	char *name;
	uint64_t address; /* in the file */
	bool has_frame;   /* both ends of this function's calls are recorded */
};

/* Each returns 0, or a negative errno and why the target was refused. */
int function_attach(struct visit *visit, const struct target *target,
		    struct probe_problem *problem) MUST_CHECK;
int sdt_attach(struct visit *visit, const struct target *target,
	       struct probe_problem *problem) MUST_CHECK;

/*
 * Serves each attachment from `first` on, and reports refusals. Returns true when some targets were
 * left for a later call with `only_deferred`: IFUNCs, whose resolvers cannot run before the object
 * is relocated, and code that the loader has yet to change.
 */
bool targets_attach(struct visit *visit, struct attachment *first, bool only_deferred);

#endif
