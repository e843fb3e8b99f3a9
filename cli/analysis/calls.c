#include "cli/analysis/calls.h"

/* Up to this many children are simply searched. */
#define FEW 8

/* Some calls that are to become, or be added to, the children of `parent`. */
struct merge {
	struct call *parent;
	struct call *calls;
};

struct call *calls_create(struct calls *calls)
{
	struct call *call = calls->spare;

	if (call)
		calls->spare = call->next;
	else
		call = must(malloc(sizeof(*call)));
	*call = (struct call){0};
	calls->count++;
	return call;
}

static void release_one(struct calls *calls, struct call *call)
{
	if (call->index)
		free(call->index);
	call->next = calls->spare;
	calls->spare = call;
	calls->count--;
}

void calls_release(struct calls *calls, struct call *call)
{
	for (call->next = NULL; call;) {
		struct call *child = call->children;

		if (child) {
			call->children = child->next;
			child->next = call;
		} else {
			child = call->next;
			release_one(calls, call);
		}
		call = child;
	}
}

/* The index has from two to four slots for each child. */
static uint32_t index_mask(uint32_t child_count)
{
	return UINT32_MAX >> (__builtin_clz(child_count) - 1);
}

static struct call **slot_of(const struct call *parent, const struct span_kind *kind)
{
	const uint32_t mask = index_mask(parent->child_count);
	uint32_t idx = kind->idx * UINT64_C(0x9e3779b97f4a7c15) >> 32 & mask;

	while (parent->index[idx] && parent->index[idx]->kind != kind)
		idx = (idx + 1) & mask;
	return &parent->index[idx];
}

static inline struct call *find_child(const struct call *parent, const struct span_kind *kind)
{
	struct call *child = parent->children;

	if (parent->index)
		return *slot_of(parent, kind);
	while (child && child->kind != kind)
		child = child->next;
	return child;
}

static inline void adopt(struct call *parent, struct call *child)
{
	const uint32_t count = ++parent->child_count;

	child->next = parent->children;
	parent->children = child;
	if (count < FEW)
		return;
	if (count & (count - 1)) {
		*slot_of(parent, child->kind) = child;
		return;
	}
	free(parent->index);
	parent->index = must(calloc(index_mask(count) + 1, sizeof(*parent->index)));
	for (; child; child = child->next)
		*slot_of(parent, child->kind) = child;
}

static inline void add_figures(struct call *to, const struct call *from)
{
	to->count += from->count;
	to->total_ns = (int64_t)((uint64_t)to->total_ns + from->total_ns);
	to->self_ns = (int64_t)((uint64_t)to->self_ns + from->self_ns);
	split_add(&to->split, &from->split);
}

/* Adds `from` and all below it to `to`, and uses it up. Trees may be too deep for recursion. */
static void merge(struct calls *calls, struct call *to, struct call *from)
{
	struct merge now = {to, from->children};
	size_t count = 0;

	add_figures(to, from);
	release_one(calls, from);
	while (now.calls || count) {
		if (!now.calls)
			now = calls->merges[--count];
		from = now.calls;
		now.calls = from->next;
		to = find_child(now.parent, from->kind);
		if (!to) {
			adopt(now.parent, from);
			continue;
		}
		if (from->children && count == calls->merge_capacity) {
			calls->merge_capacity = 2 * count + 16;
			calls->merges = must(
				reallocarray(calls->merges, calls->merge_capacity, sizeof(now)));
		}
		if (from->children)
			calls->merges[count++] = (struct merge){to, from->children};
		add_figures(to, from);
		release_one(calls, from);
	}
}

struct call *calls_root(struct calls *calls, const struct thread *thread)
{
	const size_t idx = calls->by_thread ? thread->idx : 0;

	while (calls->tree_count <= idx)
		APPEND(calls->trees, calls->tree_count, (struct thread_calls){0});
	if (!calls->trees[idx].root)
		calls->trees[idx] = (struct thread_calls){calls->by_thread ? thread : NULL,
							  calls_create(calls)};
	return calls->trees[idx].root;
}

void calls_unnested(struct calls *calls, struct span *span, struct span *heir)
{
	struct call *from = span->calls, *to;

	if (!from)
		return;
	span->calls = NULL;
	if (heir && (!heir->calls || heir->calls->child_count < from->child_count)) {
		to = from;
		from = heir->calls;
		heir->calls = to;
	} else {
		to = heir ? heir->calls : calls_root(calls, span->thread);
	}
	if (from)
		merge(calls, to, from);
}

void calls_closed(struct calls *calls, struct span *span)
{
	struct call *own = span->calls, *parent, *same;
	struct call figures = {.kind = span->kind, .count = 1, .self_ns = span->self_ns};

	if (span->fate != SPAN_PAIRED || !span->is_selected) {
		calls_unnested(calls, span, span->parent);
		return;
	}
	figures.total_ns = span->is_nested ? span->duration_ns : span->self_ns;
	if (unlikely(span->is_followed))
		figures.split = span->is_nested ? span->split : span->counted_split;
	if (span->parent && !span->parent->calls)
		span->parent->calls = calls_create(calls);
	parent = span->parent ? span->parent->calls : calls_root(calls, span->thread);
	same = find_child(parent, span->kind);
	if (same) {
		add_figures(same, &figures);
		if (own)
			merge(calls, same, own);
	} else if (calls->count >= CALLS_MAX_PATHS && span->parent && !own) {
		calls->has_too_many = true;
		parent->self_ns += figures.total_ns;
	} else {
		own = own ?: calls_create(calls);
		own->kind = span->kind;
		add_figures(own, &figures);
		adopt(parent, own);
	}
}

static struct call *child_of(struct calls *calls, struct call *parent, const struct span_kind *kind)
{
	struct call *child = find_child(parent, kind);

	if (!child) {
		child = calls_create(calls);
		child->kind = kind;
		adopt(parent, child);
	}
	return child;
}

static void copy(struct calls *calls, struct call *parent, const struct call *call, size_t depth)
{
	struct call *to = child_of(calls, parent, call->kind);

	add_figures(to, call);
	for (const struct call *child = call->children; child; child = child->next) {
		calls->is_too_deep |= depth == CALLS_MAX_DEPTH;
		if (depth == CALLS_MAX_DEPTH)
			to->self_ns += child->total_ns;
		else
			copy(calls, to, child, depth + 1);
	}
}

void calls_copy(struct calls *calls, struct call *parent, const struct call *call)
{
	copy(calls, parent, call, 1);
}

static void cut(struct calls *calls, struct call *call, size_t depth)
{
	for (struct call *child = call->children, *next; child; child = next) {
		next = child->next;
		if (depth < CALLS_MAX_DEPTH) {
			cut(calls, child, depth + 1);
			continue;
		}
		calls->is_too_deep = true;
		call->self_ns += child->total_ns;
		calls_release(calls, child);
	}
	if (depth == CALLS_MAX_DEPTH) {
		free(call->index);
		*call = (struct call){.kind = call->kind,
				      .count = call->count,
				      .total_ns = call->total_ns,
				      .self_ns = call->self_ns,
				      .split = call->split,
				      .next = call->next};
	}
}

void calls_settle(struct calls *calls, struct call *root)
{
	cut(calls, root, 0);
	root->total_ns = 0;
	root->split = (struct split){0};
	for (const struct call *child = root->children; child; child = child->next)
		add_figures(root,
			    &(struct call){.total_ns = child->total_ns, .split = child->split});
}

struct order {
	int (*compare)(const struct call *, const struct call *);
};

static int compare_calls(const void *left, const void *right, void *data)
{
	const struct call *a = *(struct call *const *)left, *b = *(struct call *const *)right;
	const struct order *order = data;

	return (order->compare ? order->compare(a, b) : 0)
		       ?: (a->total_ns < b->total_ns) - (a->total_ns > b->total_ns)
				  ?: strverscmp(a->kind->name, b->kind->name);
}

void calls_sort(struct call *root, int (*compare)(const struct call *, const struct call *))
{
	struct call **children = NULL;
	size_t count = 0;

	for (struct call *child = root->children; child; child = child->next) {
		calls_sort(child, compare);
		APPEND(children, count, child);
	}
	if (count)
		qsort_r(children, count, sizeof(*children), compare_calls,
			&(struct order){compare});
	for (root->children = NULL; count--; root->children = children[count])
		children[count]->next = root->children;
	free(children);
}

static void gather_below(struct calls *calls, struct call *found, const struct call *call,
			 const char *name)
{
	for (const struct call *child = call->children; child; child = child->next) {
		if (span_kind_is_named(child->kind, name))
			calls_copy(calls, found, child);
		else
			gather_below(calls, found, child, name);
	}
}

struct call *calls_below(struct calls *calls, const struct call *root, const char *name)
{
	struct call *found = calls_create(calls);

	gather_below(calls, found, root, name);
	calls_settle(calls, found);
	return found;
}

struct path {
	const struct call *call;
	const struct path *caller;
};

/* A place that a call further out has visited holds this call's time already. */
static void visit_callers(struct calls *calls, struct call *place, const struct path *path,
			  bool is_leaving)
{
	const struct call *call = path->call;

	for (; path; path = path->caller) {
		if (calls->count >= 2 * CALLS_MAX_PATHS && !find_child(place, path->call->kind)) {
			calls->has_too_many = true;
			return;
		}
		place = child_of(calls, place, path->call->kind);
		if (is_leaving)
			place->visits--;
		else if (place->visits++)
			add_figures(place,
				    &(struct call){.count = call->count, .self_ns = call->self_ns});
		else
			add_figures(place, call);
	}
}

static void gather_above(struct calls *calls, struct call *found, const struct call *call,
			 const struct path *caller, const char *name)
{
	for (const struct call *child = call->children; child; child = child->next) {
		const struct path path = {child, caller};
		const bool matches = span_kind_is_named(child->kind, name);

		if (matches)
			visit_callers(calls, found, &path, false);
		gather_above(calls, found, child, &path, name);
		if (matches)
			visit_callers(calls, found, &path, true);
	}
}

struct call *calls_above(struct calls *calls, const struct call *root, const char *name)
{
	struct call *found = calls_create(calls);

	gather_above(calls, found, root, NULL, name);
	calls_settle(calls, found);
	return found;
}

void calls_fini(struct calls *calls)
{
	for (size_t i = 0; i < calls->tree_count; i++) {
		if (calls->trees[i].root)
			calls_release(calls, calls->trees[i].root);
	}
	for (struct call *call; (call = calls->spare); free(call))
		calls->spare = call->next;
	free(calls->trees);
	free(calls->merges);
}
