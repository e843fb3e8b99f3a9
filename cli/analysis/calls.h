/* Call trees: spans added up by the path of spans that led to them. */
#ifndef CLI_ANALYSIS_CALLS_H
#define CLI_ANALYSIS_CALLS_H

#include "cli/analysis/span.h"

/* Paths past these limits count in the self time of the last span that has a place. */
#define CALLS_MAX_PATHS 1000000
#define CALLS_MAX_DEPTH 400

/* The spans of one kind at the end of one path. A root has no kind, and only holds children. */
struct call {
	const struct span_kind *kind;
	uint64_t count;
	int64_t total_ns;
	int64_t self_ns;
	struct split split; /* of the total */
	struct call *children;
	struct call *next;
	struct call **index; /* of the children by kind, once they are many */
	uint32_t child_count;
	uint32_t visits; /* while callers are being added up */
};

struct thread_calls {
	const struct thread *thread; /* NULL if all are merged */
	struct call *root;
};

/*
 * Whether an open span will be anyone's parent is known only when it closes. So each keeps its
 * children to itself, and hands them on then. Starts as zeros, but for `by_thread`.
 */
struct calls {
	bool by_thread;
	struct thread_calls *trees; /* by thread, with gaps; or just one */
	size_t tree_count;
	struct call *spare;
	size_t count;
	struct merge *merges;
	size_t merge_capacity;
	bool has_too_many;
	bool is_too_deep;
};

/* For the pairing's handlers of these names. A span that is not selected has no place. */
void calls_closed(struct calls *calls, struct span *span);
void calls_unnested(struct calls *calls, struct span *span, struct span *heir);

/* The root of a thread's tree, or of the only one. */
struct call *calls_root(struct calls *calls, const struct thread *thread);

/* A root of its own, for calls_release(). */
struct call *calls_create(struct calls *calls);
void calls_release(struct calls *calls, struct call *call);

/* Adds a copy of a call and all below it to the children of `parent`. */
void calls_copy(struct calls *calls, struct call *parent, const struct call *call);

/* Cuts a finished tree to the deepest allowed, and gives the root its children's total. */
void calls_settle(struct calls *calls, struct call *root);

/* Orders all children, the longest in total first unless `compare` is given. */
void calls_sort(struct call *root, int (*compare)(const struct call *, const struct call *));

/* New trees from a settled one: what the spans of a name called, and what called them. */
struct call *calls_below(struct calls *calls, const struct call *root, const char *name);
struct call *calls_above(struct calls *calls, const struct call *root, const char *name);

void calls_fini(struct calls *calls);

#endif
