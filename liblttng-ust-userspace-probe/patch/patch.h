/*
 * Patches in loaded code, and the points that they serve.
 *
 * No patch, point or trampoline is ever freed: a thread may be paused inside one for any time.
 * The caller serializes all of these functions.
 */
#ifndef PROBE_PATCH_PATCH_H
#define PROBE_PATCH_PATCH_H

#include "liblttng-ust-userspace-probe/patch/arch.h"

struct hook;

/* A function's entry or an SDT site. A trampoline stops at each one in the code that it covers. */
struct point {
	struct hook *hooks[2]; /* on arrival, and on return */
	uintptr_t address;
	/* Each side's one active hook, or NULL. For any but a lone pair, one that is always off. */
	const struct hook *only[2];
	uintptr_t body; /* of a function: runs it without stopping here again */
	enum probe_kind kind;
	struct patch *patch;
};

/* Bytes that no other patch may change or rely on. */
struct claim {
	uintptr_t start;
	uintptr_t end;
	struct patch *patch;
	bool is_held;
};

struct edit {
	struct claim claim;
	uintptr_t address;
	uint8_t size;
	uint8_t shared; /* bytes after those, which are part of the jump as they are */
	uint8_t before[ARCH_MAX_PATCH];
	uint8_t after[ARCH_MAX_PATCH];
};

struct patch {
	struct patch *next;
	struct edit site;
	struct edit relay; /* a long jump in nearby padding, if any; it outlasts the site */
	bool needs_quiet;  /* it changes more than one instruction */
	bool is_trap;
	unsigned users;
	unsigned point_count;
	struct point points[];
};

bool patch_range_is_free(uintptr_t start, uintptr_t end);

/* The point that an applied patch serves at this address, or NULL. */
struct point *patch_find_applied(uintptr_t address, enum probe_kind kind);
struct point *patch_find_point(struct patch *patch, uintptr_t address, enum probe_kind kind);

int patch_apply(struct patch *patch, bool is_quiet, struct probe_problem *problem) MUST_CHECK;

/* False when the code could not be restored. The patch then stays, and does no harm. */
bool patch_remove(struct patch *patch, bool is_quiet);

/* For a patch that is removed, once no thread can be between its site and its relay. */
void patch_remove_relay(struct patch *patch);

/* For a patch whose code was unmapped. */
void patch_forget(struct patch *patch);

#endif
