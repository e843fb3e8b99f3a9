/* Comparing a specification's names with those of a file. */
#ifndef BINARY_MATCH_H
#define BINARY_MATCH_H

#include "binary/binary.h"
#include "binary/value.h"

#define PROBE_NEAR_COUNT 5
#define PROBE_FEW_SPECS 16 /* more are worth probe_binary_index() */

/* `path` is the name under which the object was loaded. */
bool probe_matches_object(const struct probe_spec *spec, const char *path, const char *soname);

bool probe_binary_is_tracer(const struct probe_binary *binary);

/* Makes searches quick. It costs as much as one for a glob does without it. */
void probe_binary_index(struct probe_binary *binary);

/* A function or an SDT site that a specification names. */
struct probe_match {
	char *name;
	uint64_t address;  /* in the file */
	uint32_t site_idx; /* of an SDT site, among the binary's */
	bool indirect;     /* an IFUNC */
	/* From debug information, in place of the specification's fields. */
	bool has_values;
	uint32_t value_count;
	struct probe_value *values;
	/* Only where the file was searched. */
	const struct probe_function *function;
	bool has_signature; /* the specification's */
};

/* Starts as zeros. */
struct probe_matches {
	struct probe_match *items;
	size_t count;
};

/* Takes the name and the values. These two return false if memory ran out. */
bool probe_matches_add(struct probe_matches *matches, struct probe_match match);
bool probe_matches_find(struct probe_matches *matches, const struct probe_spec *spec,
			const char *path, const struct probe_binary *binary);
void probe_matches_fini(struct probe_matches *matches);

/* The names closest to one that was not found, best first. Starts as zeros. */
struct probe_near {
	char names[PROBE_NEAR_COUNT][128];
	unsigned distances[PROBE_NEAR_COUNT];
	unsigned count;
	bool saw_binary; /* some object answered to BINARY */
	bool saw_name;   /* but with another signature, or only as a clone */
};

void probe_near_search(struct probe_near *near, const struct probe_spec *spec, const char *path,
		       const struct probe_binary *binary);

/* Says that the specification matched nothing, and what comes close. */
void probe_near_explain(const struct probe_near *near, const struct probe_spec *spec,
			struct probe_problem *problem);

#endif
