/* How one site will be patched. Addresses are the file's. See doc/probes.md for the methods. */
#ifndef PROBE_ARCH_X86_64_PLAN_H
#define PROBE_ARCH_X86_64_PLAN_H

#include "liblttng-ust-userspace-probe/patch/patch.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/flow.h"

#define JUMP_SIZE 5
#define SHORT_JUMP_SIZE 2
#define ABSOLUTE_JUMP_SIZE 7
#define FAR_JUMP_SIZE 14
#define MAX_COPIED_SIZE 1024
#define CACHE_LINE 64

enum {
	OPCODE_JUMP = 0xe9,
	OPCODE_SHORT_JUMP = 0xeb,
	OPCODE_BREAKPOINT = 0xcc,
};

enum method {
	METHOD_ABSOLUTE, /* a jump through a word at a low address, which works in a copy too */
	METHOD_JUMP,
	METHOD_RELAY,   /* a short jump to a long one in nearby padding */
	METHOD_OVERLAP, /* a jump whose last bytes are the next instructions, unchanged */
	METHOD_TRAP,
};

/*
 * The trampoline runs [start, end) in place of the original. The instructions in [start, anchor)
 * have already run in place by then, so they must be ones that it can undo.
 */
struct plan {
	enum method method;
	uint64_t start;
	uint64_t anchor; /* where the code is changed */
	uint64_t end;
	unsigned pushes; /* in [start, anchor) */
	unsigned size;   /* of the change */
	bool is_whole;   /* [start, end) is a whole function, with branches within it */
	bool needs_quiet;
	uint64_t relay;
	unsigned reserved; /* of an overlapping jump's bytes, those that no other patch holds */
	uintptr_t landing; /* a loaded address: where an overlapping jump leads, or that word */
};

int x86_plan(const struct patch_request *request, struct plan *plan,
	     struct probe_problem *problem) MUST_CHECK;

/* Allocates the patch with its points, and writes its trampoline. Returns 0 or a -errno. */
int x86_trampoline_create(const struct patch_request *request, const struct plan *plan,
			  struct patch **patch, uintptr_t *trampoline) MUST_CHECK;

/* Sends the breakpoint at `address` to `trampoline`. Returns 0 or a negative errno. */
int x86_trap_add(uintptr_t address, uintptr_t trampoline) MUST_CHECK;

#endif
