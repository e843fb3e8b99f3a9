/* Chooses a safe way to divert one site, or says why there is none. */
#include "liblttng-ust-userspace-probe/arch/x86_64/plan.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "liblttng-ust-userspace-probe/arch/x86_64/effects.h"
#include "liblttng-ust-userspace-probe/patch/memory.h"

#define MAX_CANDIDATES 24
#define MAX_SLIDE 16
#define LOW_ADDRESS 0x400000 /* where programs at fixed addresses start; no heap grows below it */

struct planner {
	const struct patch_request *request;
	const struct arch_code *code;
	const struct code_range *range;
	unsigned facts;
	enum copying copying;
	struct plan candidates[MAX_CANDIDATES];
	unsigned count;
	const char *obstacle; /* to the first candidate */
};

static bool give_up(struct planner *planner, const char *why)
{
	if (!planner->obstacle)
		planner->obstacle = why;
	return false;
}

/* A copied function takes its own branches along, unless a thread is still in the original. */
static bool may_arrive_at(const struct planner *planner, const struct plan *plan, uint64_t address)
{
	unsigned marks = plan->is_whole && planner->request->is_quiet ? MARK_FOREIGN : MARK_TARGET;

	return (planner->facts & RANGE_OPAQUE) || (flow_marks(planner->code, address) & marks);
}

static bool is_free(const struct planner *planner, uint64_t start, uint64_t end)
{
	return patch_range_is_free(planner->request->bias + start, planner->request->bias + end);
}

static void add_candidate(struct planner *planner, struct plan plan)
{
	if (planner->count < MAX_CANDIDATES)
		planner->candidates[planner->count++] = plan;
}

/* The jump may go on any instruction up to which the trampoline can undo what ran. */
static void add_later_anchors(struct planner *planner, struct plan plan)
{
	struct instruction passed;

	while (plan.anchor - plan.start < MAX_SLIDE &&
	       x86_decode(&planner->code->image, plan.anchor, &passed)) {
		if (passed.kind != INSTRUCTION_ENDBR)
			add_candidate(planner, plan);
		if (passed.kind == INSTRUCTION_PUSH && planner->request->kind == PROBE_FUNCTION)
			plan.pushes++;
		else if (passed.kind != INSTRUCTION_NOP && passed.kind != INSTRUCTION_ENDBR)
			return;
		if (may_arrive_at(planner, &plan, passed.end))
			return;
		plan.anchor = passed.end;
	}
}

/* Or on an earlier one, if the site can only be reached through it. */
static void add_earlier_anchors(struct planner *planner, struct plan plan)
{
	while (planner->request->address - plan.start < MAX_SLIDE &&
	       !may_arrive_at(planner, &plan, plan.start)) {
		do
			plan.start--;
		while (!(flow_marks(planner->code, plan.start) & MARK_INSTRUCTION));
		if (flow_marks(planner->code, plan.start) & MARK_PADDING)
			return;
		plan.anchor = plan.start;
		add_candidate(planner, plan);
	}
}

static bool can_copy_whole(const struct planner *planner)
{
	const struct code_range *range = planner->range;

	if ((planner->facts & (RANGE_OPAQUE | RANGE_CALLS | RANGE_COMPUTES_JUMPS)) ||
	    range->start != planner->request->address ||
	    range->end - range->start > MAX_COPIED_SIZE)
		return false;
	for (uint64_t address = range->start + 1; address < range->end; address++) {
		unsigned marks = flow_marks(planner->code, address);

		if ((marks & MARK_FOREIGN) || ((marks & MARK_LOCAL) && !(marks & MARK_INSTRUCTION)))
			return false;
	}
	return true;
}

static void list_candidates(struct planner *planner)
{
	uint64_t address = planner->request->address;
	struct plan plan = {.start = address, .anchor = address, .end = address + 1};
	bool is_loop = flow_loops_to(planner->code, address);

	if (planner->request->kind == PROBE_SDT) {
		add_later_anchors(planner, plan);
		add_earlier_anchors(planner, plan);
		return;
	}
	if (is_loop) {
		give_up(planner, "it loops back to its first instruction, so calls cannot be told "
				 "from iterations");
	} else {
		add_later_anchors(planner, plan);
		/* The last choice for an endbr64, which Linux does not enforce in programs. */
		if (!planner->count || planner->candidates[0].anchor != address)
			add_candidate(planner, plan);
	}
	if (can_copy_whole(planner) &&
	    (is_loop || !(flow_marks(planner->code, address) & MARK_LOCAL))) {
		plan.is_whole = true;
		plan.end = planner->range->end;
		add_later_anchors(planner, plan);
	}
}

/*
 * A signal handler may know an instruction that faults by its address, and resume at a label
 * nearby. In a trampoline, it would not know it.
 */
static bool is_watched(const struct planner *planner, uint64_t address)
{
	struct instruction instruction;
	struct effects effects;

	return (planner->facts & (RANGE_IS_RESUMED | RANGE_COMPUTES_JUMPS)) == RANGE_IS_RESUMED &&
	       (flow_marks(planner->code, address) & MARK_TAKEN) &&
	       x86_decode_effects(&planner->code->image, address, &instruction, &effects) &&
	       effects.memory_size && effects.operation != OPERATION_ADDRESS &&
	       effects.base != X86_RSP && !instruction.relative_size;
}

/* Extends the plan over whole instructions, and checks that `size` bytes may be overwritten. */
static bool displace(struct planner *planner, struct plan *plan, unsigned size)
{
	uint64_t changed_end = plan->anchor + size, address = plan->anchor;
	struct instruction instruction;
	bool is_reached = true;

	while (address < plan->end || (address < changed_end && is_reached)) {
		if (address > plan->anchor && address < changed_end) {
			if (may_arrive_at(planner, plan, address))
				return give_up(planner, "other code may jump into the bytes that a "
							"jump would replace");
			plan->needs_quiet |= !flow_is_unused(planner->code, address);
		}
		if (!x86_decode(&planner->code->image, address, &instruction) ||
		    !instruction.is_movable)
			return give_up(planner, "an instruction there cannot be moved");
		if (is_watched(planner, address))
			return give_up(planner, "the program may expect a fault at that address");
		is_reached = x86_falls_through(&instruction);
		address = instruction.end;
	}
	plan->end = address;
	plan->size = size;
	for (; address < changed_end; address++) {
		if (!flow_is_unused(planner->code, address))
			return give_up(planner, "the code there is shorter than a jump");
	}
	return true;
}

/* Checks the surroundings of a change that relies on the `used` bytes at its anchor. */
static bool can_change(struct planner *planner, const struct plan *plan, unsigned used)
{
	uintptr_t bias = planner->request->bias;
	uint64_t end = MAX(plan->end, plan->anchor + used);
	bool is_split = plan->size > 1 && (bias + plan->anchor + 1) % CACHE_LINE == 0;
	size_t size;
	const uint8_t *bytes = image_at(&planner->code->image, plan->start, &size);

	if (!planner->request->is_quiet && (plan->needs_quiet || is_split))
		return give_up(planner, "another thread may be inside the bytes that a jump would "
					"replace");
	if (!is_free(planner, plan->start, end))
		return give_up(planner, "another probe is too close");
	if (size < end - plan->start ||
	    memcmp(bytes, (const void *)(bias + plan->start), end - plan->start) != 0)
		return give_up(planner, "its code differs from the file's, as after a debugger's "
					"breakpoint or a text relocation");
	return true;
}

/* A copy that ends where the function does would lack any part of the jump that lay in padding. */
static bool try_absolute(struct planner *planner, struct plan *plan)
{
	if ((planner->copying == COPYING_LIKELY &&
	     plan->anchor + ABSOLUTE_JUMP_SIZE > planner->range->end) ||
	    !displace(planner, plan, ABSOLUTE_JUMP_SIZE) ||
	    !can_change(planner, plan, ABSOLUTE_JUMP_SIZE))
		return false;
	plan->landing = memory_allocate_near(LOW_ADDRESS, sizeof(uintptr_t));
	return plan->landing != 0;
}

static bool try_jump(struct planner *planner, struct plan *plan)
{
	return displace(planner, plan, JUMP_SIZE) && can_change(planner, plan, JUMP_SIZE);
}

static bool try_relay(struct planner *planner, struct plan *plan)
{
	uint64_t from = plan->anchor + SHORT_JUMP_SIZE;
	unsigned unused = 0;

	if (!displace(planner, plan, SHORT_JUMP_SIZE) ||
	    !can_change(planner, plan, SHORT_JUMP_SIZE))
		return false;
	/* From the top down, so that a short function keeps the padding right behind it. */
	for (int distance = INT8_MAX + JUMP_SIZE - 1; distance >= INT8_MIN; distance--) {
		uint64_t address = from + distance;
		bool is_ours = address >= plan->start && address < MAX(plan->end, from);

		unused = !is_ours && flow_is_unused(planner->code, address) ? unused + 1 : 0;
		if (unused >= JUMP_SIZE && is_free(planner, address, address + JUMP_SIZE)) {
			plan->relay = address;
			return true;
		}
	}
	return false;
}

/* The bytes that the jump shares may be another patch's. Those are as good, if it then stays. */
static bool try_overlap(struct planner *planner, struct plan *plan)
{
	uintptr_t anchor = planner->request->bias + plan->anchor;
	struct instruction first;
	uint32_t distance, choices;
	size_t size;

	if (!x86_decode(&planner->code->image, plan->anchor, &first) || first.length >= JUMP_SIZE ||
	    !image_at(&planner->code->image, plan->anchor, &size) || size < JUMP_SIZE ||
	    !displace(planner, plan, first.length))
		return false;
	plan->reserved = first.length;
	for (uint64_t offset = first.length; offset < JUMP_SIZE; offset++) {
		if (plan->anchor + offset >= plan->end &&
		    !is_free(planner, plan->anchor + offset, plan->anchor + offset + 1))
			continue;
		if (plan->reserved++ != offset)
			return false;
	}
	if (!can_change(planner, plan, plan->reserved))
		return false;
	memcpy(&distance, (const void *)(anchor + 1), sizeof(distance));
	choices = 1U << 8 * (first.length - 1);
	plan->landing = memory_allocate_at(anchor + JUMP_SIZE + (int32_t)(distance & -choices),
					   choices, FAR_JUMP_SIZE);
	return plan->landing != 0;
}

static bool try_trap(struct planner *planner, struct plan *plan)
{
	return displace(planner, plan, 1) && can_change(planner, plan, 1);
}

static bool try_method(struct planner *planner, enum method method, struct plan *plan)
{
	static bool (*const attempts[])(struct planner *, struct plan *) = {
		[METHOD_ABSOLUTE] = try_absolute, [METHOD_JUMP] = try_jump,
		[METHOD_RELAY] = try_relay,       [METHOD_OVERLAP] = try_overlap,
		[METHOD_TRAP] = try_trap,
	};

	for (unsigned i = 0; i < planner->count; i++) {
		*plan = planner->candidates[i];
		plan->method = method;
		if (attempts[method](planner, plan))
			return true;
	}
	return false;
}

/* What stands in its way says nothing of the other methods. */
static bool try_absolute_quietly(struct planner *planner, struct plan *plan)
{
	const char *obstacle = planner->obstacle;
	bool is_planned = try_method(planner, METHOD_ABSOLUTE, plan);

	planner->obstacle = obstacle;
	return is_planned;
}

int x86_plan(const struct patch_request *request, struct plan *plan, struct probe_problem *problem)
{
	struct planner planner = {.request = request, .code = request->code};
	struct instruction first;
	bool can_trap;

	if (request->address - request->code->start >= request->code->size ||
	    !x86_decode(&request->code->image, request->address, &first) ||
	    (request->kind == PROBE_SDT && first.kind != INSTRUCTION_NOP))
		return probe_fail(problem, -ENOTSUP, "the expected code is not at its address");
	if (!flow_scan(request->code))
		return probe_out_of_memory(problem);
	planner.range = flow_study(request->code, request->address, &planner.facts);
	planner.copying = flow_copying(request->code, planner.range);
	list_candidates(&planner);
	if (planner.copying && planner.copying != COPYING_BLOB &&
	    try_absolute_quietly(&planner, plan))
		return 0;
	if (planner.copying >= COPYING_LIKELY)
		return probe_fail(problem, -ENOTSUP,
				  "the program may copy this code and run it at another address");
	if (try_method(&planner, METHOD_JUMP, plan) || try_method(&planner, METHOD_RELAY, plan))
		return 0;
	if (!request->is_last_try)
		return -EAGAIN;
	if (try_method(&planner, METHOD_OVERLAP, plan))
		return 0;
	can_trap = try_method(&planner, METHOD_TRAP, plan);
	if (can_trap && request->allow_trap)
		return 0;
	return probe_fail(problem, -ENOTSUP, "%s%s", planner.obstacle ?: "no jump is safe there",
			  can_trap ? " (a trap could serve it: see --probe-traps in "
				     "lttng-ust-probes(7))"
				   : "");
}
