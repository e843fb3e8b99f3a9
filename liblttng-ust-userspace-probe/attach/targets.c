/* Finds what the attachments name in one object. */
#include "liblttng-ust-userspace-probe/attach/targets.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/attach/report.h"
#include "common/base/array.h"
#include "common/base/pattern.h"
#include "binary/name.h"

struct search {
	struct visit *visit;
	const char *obstacle; /* to every probe in this object */
	bool is_rewritten;    /* the loader changes its code: it has text relocations */
	bool only_deferred;
	bool has_deferred;
	struct target *targets;
	size_t count;
};

static void refuse(const struct visit *visit, const struct target *target, int error,
		   const char *why)
{
	if (!target->attachment->error)
		target->attachment->error = error;
	report_problem("refused to probe %.200s in %s: %s", target->name ? target->name : "a site",
		       basename(visit->object->path), why);
}

static void note_match(struct attachment *attachment)
{
	if (attachment->is_permanent && !attachment->has_matched)
		report_note(PROBE_NOTE_FOUND, attachment->spec->text);
	attachment->has_matched = true;
}

/* Takes over the target's name. */
static void add(struct search *search, struct target target)
{
	if (search->obstacle) {
		refuse(search->visit, &target, -ENOTSUP, search->obstacle);
	} else if (!target.name || !ARRAY_GROW(search->targets, search->count)) {
		refuse(search->visit, &target, -ENOMEM, "out of memory");
	} else {
		search->targets[search->count++] = target;
		return;
	}
	free(target.name);
}

/* An IFUNC stands for the implementation that its resolver picks. */
static void add_indirect(struct search *search, struct target target)
{
	const struct object *object = search->visit->object;
	uintptr_t chosen;

	chosen = ((uintptr_t(*)(void))(object->bias + target.address))();
	target.address = chosen - object->bias;
	if (object_holds(object, chosen)) {
		add(search, target);
		return;
	}
	refuse(search->visit, &target, -ENOTSUP,
	       "it is an IFUNC whose code is in another object, such as the vDSO");
	free(target.name);
}

/* Takes over the match's name. */
static void add_match(struct search *search, struct attachment *attachment,
		      struct probe_match *match)
{
	const struct probe_binary *binary = search->visit->binary;
	struct target target = {.attachment = attachment,
				.match = match,
				.name = match->name,
				.address = match->address};
	const bool needs_relocation = match->indirect || search->is_rewritten;

	if (search->only_deferred && !needs_relocation)
		return;
	if (search->visit->is_loading && needs_relocation) {
		search->has_deferred = true;
		return;
	}
	if (attachment->spec->kind == PROBE_SDT) {
		if (match->site_idx >= binary->site_count)
			return;
		target.site = &binary->sites[match->site_idx];
	}
	match->name = NULL;
	note_match(attachment);
	(match->indirect && !search->obstacle ? add_indirect : add)(search, target);
}

static void find_targets(struct search *search, struct attachment *attachment)
{
	const struct visit *visit = search->visit;
	struct probe_matches *matches = &attachment->matches;

	if (!attachment->is_answered) {
		probe_matches_fini(matches);
		if (!probe_matches_find(matches, attachment->spec, visit->object->path,
					visit->binary))
			refuse(visit, &(struct target){.attachment = attachment}, -ENOMEM,
			       "out of memory");
	}
	for (size_t i = 0; i < matches->count; i++)
		add_match(search, attachment, &matches->items[i]);
	if (matches->count && !attachment->is_answered &&
	    attachment->spec->list == PROBE_LIST_PATHS)
		report_problem("probe '%.200s' is recorded without its arguments: only `lttng-ust "
			       "record` reads debug information, and none answered for %s",
			       attachment->spec->text, basename(visit->object->path));
}

static bool has_text_relocations(const struct probe_binary *binary)
{
	uint64_t flags;

	return elf_file_dynamic(&binary->file, DT_TEXTREL, &flags) ||
	       (elf_file_dynamic(&binary->file, DT_FLAGS, &flags) && (flags & DF_TEXTREL));
}

static const char *find_obstacle(const struct probe_binary *binary)
{
	if (probe_binary_is_tracer(binary))
		return "it is part of the tracer";
	if (binary->is_go)
		return "Go code has stacks that a probe cannot use";
	return NULL;
}

/* In order of address, so that a patch can take in the sites right behind it. */
static int compare_targets(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	if (!a->site != !b->site)
		return a->site ? 1 : -1;
	return probe_compare_plainness(a->name, b->name);
}

static bool is_glob(const struct target *target)
{
	return pattern_has_wildcards(target->attachment->spec->name) &&
	       strcmp(target->attachment->spec->name, target->name) != 0;
}

/*
 * Settles the targets that are one function. What globs have found goes by one name: the first
 * that was spelled out, or else the plainest. Hooks that are then alike are merged when added.
 */
static void settle_function(struct target *targets, size_t count)
{
	const struct target *named = targets;
	unsigned when = 0;

	for (size_t i = count; i--;) {
		when |= targets[i].attachment->spec->when;
		named = is_glob(&targets[i]) ? named : &targets[i];
	}
	for (struct target *target = targets; target < targets + count; target++) {
		char *name = target != named && is_glob(target) ? strdup(named->name) : NULL;

		target->has_frame = when == (PROBE_AT_ENTRY | PROBE_AT_RETURN);
		if (name) {
			free(target->name);
			target->name = name;
		}
	}
}

static void settle_functions(struct search *search)
{
	struct target *targets = search->targets;

	for (size_t first = 0, end; first < search->count; first = end) {
		end = first + 1;
		while (end < search->count && !targets[end].site &&
		       targets[end].address == targets[first].address)
			end++;
		if (!targets[first].site)
			settle_function(&targets[first], end - first);
	}
}

/* Clears the target's name, unless it must be tried again. */
static void attach(struct visit *visit, struct target *target)
{
	struct probe_problem problem;
	int error = (target->site ? sdt_attach : function_attach)(visit, target, &problem);

	if (error == -EAGAIN && visit->is_first_try)
		return;
	if (error)
		refuse(visit, target, error, problem.text);
	free(target->name);
	target->name = NULL;
}

/* Difficult sites depend on the bytes behind them, so they go last, and backwards. */
static void attach_all(struct search *search)
{
	if (search->count)
		qsort(search->targets, search->count, sizeof(*search->targets), compare_targets);
	settle_functions(search);
	search->visit->is_first_try = true;
	for (size_t i = 0; i < search->count; i++)
		attach(search->visit, &search->targets[i]);
	search->visit->is_first_try = false;
	for (size_t i = search->count; i--;) {
		if (search->targets[i].name)
			attach(search->visit, &search->targets[i]);
	}
}

bool targets_attach(struct visit *visit, struct attachment *first, bool only_deferred)
{
	struct search search = {.visit = visit,
				.obstacle = find_obstacle(visit->binary),
				.is_rewritten = has_text_relocations(visit->binary),
				.only_deferred = only_deferred};

	for (struct attachment *attachment = first; attachment; attachment = attachment->next)
		find_targets(&search, attachment);
	attach_all(&search);
	for (struct attachment *attachment = first; attachment; attachment = attachment->next)
		probe_matches_fini(&attachment->matches);
	free(search.targets);
	return search.has_deferred;
}
