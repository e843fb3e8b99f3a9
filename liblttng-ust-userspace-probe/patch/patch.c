/* Applies and removes patches, and keeps them from overlapping. */
#include "liblttng-ust-userspace-probe/patch/patch.h"

#include <errno.h>
#include <search.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/memory.h"

static void *claims;

/* Held claims never overlap, so an overlap can count as equality. */
static int compare_claims(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;

	return (a->start >= b->end) - (a->end <= b->start);
}

static struct claim *find_claim(uintptr_t start, uintptr_t end)
{
	struct claim key = {.start = start, .end = end};
	struct claim **found = tfind(&key, &claims, compare_claims);

	return found ? *found : NULL;
}

static void release(struct claim *claim)
{
	if (claim->is_held)
		tdelete(claim, &claims, compare_claims);
	claim->is_held = false;
}

bool patch_range_is_free(uintptr_t start, uintptr_t end)
{
	return !find_claim(start, end);
}

struct point *patch_find_point(struct patch *patch, uintptr_t address, enum probe_kind kind)
{
	for (unsigned i = 0; i < patch->point_count; i++) {
		if (patch->points[i].address == address && patch->points[i].kind == kind)
			return &patch->points[i];
	}
	return NULL;
}

struct point *patch_find_applied(uintptr_t address, enum probe_kind kind)
{
	struct claim *claim = find_claim(address, address + 1);

	return claim && claim->patch->site.claim.is_held
		       ? patch_find_point(claim->patch, address, kind)
		       : NULL;
}

/* A patch stays while another one shares its bytes. */
static bool pin_neighbours(const struct edit *edit, int change)
{
	for (uintptr_t at = edit->claim.end; at < edit->address + edit->size + edit->shared; at++) {
		struct claim *claim = find_claim(at, at + 1);

		if (!claim)
			return false;
		claim->patch->users += change;
	}
	return true;
}

static int apply_edit(struct edit *edit, bool is_quiet, struct probe_problem *problem)
{
	int error;

	if (!edit->size || edit->claim.is_held)
		return 0;
	if (!patch_range_is_free(edit->claim.start, edit->claim.end) || !pin_neighbours(edit, 0) ||
	    memcmp((const void *)edit->address, edit->before, edit->size + edit->shared) != 0)
		return probe_fail(problem, -ENOTSUP, "something else has changed its code");
	if (!tsearch(&edit->claim, &claims, compare_claims))
		return probe_out_of_memory(problem);
	edit->claim.is_held = true;
	error = memory_write_code(edit->address, edit->after, edit->size, is_quiet);
	if (!error && pin_neighbours(edit, 1))
		return 0;
	release(&edit->claim);
	return probe_fail(problem, error, "its code cannot be written: %s", memory_explain(error));
}

int patch_apply(struct patch *patch, bool is_quiet, struct probe_problem *problem)
{
	int error = patch->is_trap ? arch_traps_handle() : 0;

	if (error)
		return probe_fail(problem, error, "SIGTRAP cannot be handled: %s",
				  strerror(-error));
	/* Nothing leads to the relay yet. */
	error = apply_edit(&patch->relay, true, problem);

	return error ? error : apply_edit(&patch->site, is_quiet, problem);
}

bool patch_remove(struct patch *patch, bool is_quiet)
{
	struct edit *site = &patch->site;

	if (memcmp((const void *)site->address, site->after, site->size) != 0 ||
	    memory_write_code(site->address, site->before, site->size, is_quiet))
		return false;
	release(&site->claim);
	pin_neighbours(site, -1);
	return true;
}

void patch_remove_relay(struct patch *patch)
{
	struct edit *relay = &patch->relay;

	if (relay->claim.is_held && !patch->users &&
	    memcmp((const void *)relay->address, relay->after, relay->size) == 0 &&
	    !memory_write_code(relay->address, relay->before, relay->size, true))
		release(&relay->claim);
}

void patch_forget(struct patch *patch)
{
	release(&patch->site.claim);
	release(&patch->relay.claim);
	patch->users = 0;
}
