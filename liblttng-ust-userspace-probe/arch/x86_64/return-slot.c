/*
 * Finds out whether a function looks at its own return address, so that a stub would mislead it.
 *
 * It follows every path from the entry, tail calls included, and keeps track of the registers that
 * point into the frame. Offsets count from the place of the return address: the slot. A call is
 * followed too if the callee is given the frame's address, or fetches it.
 */
#include <limits.h>
#include <sys/param.h>

#include "liblttng-ust-userspace-probe/arch/x86_64/effects.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/flow.h"

#define ELSEWHERE INT_MIN
#define WORD 8

/* What setjmp() and its like store. Some leave %rbp out, or scramble it first. */
#define CONTEXT (CALLEE_SAVED & ~REGISTER_BIT(X86_RBP))

#define ARGUMENTS \
	(REGISTER_BIT(X86_RDI) | REGISTER_BIT(X86_RSI) | REGISTER_BIT(X86_RDX) | \
	 REGISTER_BIT(X86_RCX) | REGISTER_BIT(X86_R8) | REGISTER_BIT(X86_R9))

#define MAX_SPILLS 4

/* A word of the stack that holds an address for which is_frame_address() is true. */
struct spill {
	int place;
	int offset;
};

struct path {
	uint64_t address;
	int offsets[REGISTER_COUNT];
	struct spill spills[MAX_SPILLS];
	unsigned spill_count;
	bool is_in_callee;
	unsigned intact;  /* the registers that still have the caller's values */
	unsigned holders; /* those into which the return address was popped */
	unsigned sums;    /* those that an addition has set, as it does a switch's label */
};

struct paths {
	struct path *items;
	size_t count;
};

struct walk {
	struct arch_code *code;
	/* What follows a call waits: if that does not return, the offsets there are wrong. */
	struct paths certain;
	struct paths doubtful;
	struct paths callees; /* last, since one may also be the target of a tail call */
	struct addresses seen;
	struct addresses functions;
	struct addresses imports; /* the entries of the GOT through which it leaves */
	unsigned saved;           /* the caller's registers that it stores outside its frame */
	bool reads;
	bool is_out_of_memory;
};

static void add_path(struct walk *walk, struct paths *paths, struct path path, uint64_t address)
{
	path.address = address;
	if (ARRAY_GROW(paths->items, paths->count))
		paths->items[paths->count++] = path;
	else
		walk->is_out_of_memory = true;
}

static void remember(struct walk *walk, struct addresses *addresses, uint64_t address)
{
	walk->is_out_of_memory |= !addresses_add(addresses, address);
}

static void enter(struct walk *walk, uint64_t address)
{
	unsigned marks = flow_marks(walk->code, address);
	struct path path = {.intact = CALLEE_SAVED};

	walk->reads |= (marks & MARK_READS_SLOT) != 0;
	if (marks & (MARK_READS_SLOT | MARK_LEAVES_SLOT))
		return;
	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		path.offsets[i] = i == X86_RSP ? 0 : ELSEWHERE;
	remember(walk, &walk->functions, address);
	add_path(walk, &walk->certain, path, address);
}

static int offset_of(const struct path *path, uint8_t number, int64_t added)
{
	if (number == ARCH_NO_REGISTER || path->offsets[number] == ELSEWHERE ||
	    llabs(added + path->offsets[number]) > INT_MAX)
		return ELSEWHERE;
	return (int)(added + path->offsets[number]);
}

static int offset_of_memory(const struct path *path, const struct effects *effects)
{
	return effects->index == ARCH_NO_REGISTER
		       ? offset_of(path, effects->base, effects->displacement)
		       : ELSEWHERE;
}

static int spilled_at(const struct path *path, int place)
{
	for (unsigned i = 0; i < path->spill_count; i++) {
		if (path->spills[i].place == place)
			return path->spills[i].offset;
	}
	return ELSEWHERE;
}

static bool touches_slot(const struct path *path, const struct effects *effects)
{
	int offset = offset_of_memory(path, effects);

	return effects->operation != OPERATION_ADDRESS && offset >= 0 && offset < WORD;
}

/* A function that aligns its stack copies its return address there. The copy is then the slot. */
static bool copies_slot(const struct path *path, const struct effects *effects)
{
	return effects->operation == OPERATION_PUSH && path->offsets[X86_RSP] == ELSEWHERE &&
	       touches_slot(path, effects);
}

/* A popped return address may be pushed back or jumped to, as vfork() does. */
static bool uses_popped(const struct path *path, const struct instruction *instruction,
			const struct effects *effects)
{
	if (effects->operation == OPERATION_RETURN)
		return path->holders & REGISTER_BIT(X86_RAX);
	if (instruction->kind == INSTRUCTION_CALL && (path->holders & ~CALLEE_SAVED))
		return true;
	if ((effects->operation == OPERATION_PUSH || instruction->kind == INSTRUCTION_JUMP) &&
	    !effects->memory_size)
		return false;
	/* xor with itself reads nothing. */
	return (effects->reads & path->holders) &&
	       !(effects->operation == OPERATION_SCRAMBLE && effects->first == effects->second);
}

/* A callee that follows the chain of frames would come to the slot, if only in a later round. */
static bool walks_frames(const struct path *path, const struct effects *effects)
{
	const int place = offset_of_memory(path, effects);

	return path->is_in_callee && effects->operation == OPERATION_MOVE &&
	       effects->first != ARCH_NO_REGISTER && effects->first != X86_RBP &&
	       place == path->offsets[X86_RBP] && spilled_at(path, place) == -WORD;
}

static void observe(struct walk *walk, const struct path *path,
		    const struct instruction *instruction, const struct effects *effects)
{
	walk->reads |= (touches_slot(path, effects) && !copies_slot(path, effects)) ||
		       uses_popped(path, instruction, effects) || walks_frames(path, effects);
	if (effects->operation == OPERATION_MOVE && effects->memory_size &&
	    effects->second != ARCH_NO_REGISTER && effects->base != X86_RSP &&
	    offset_of(path, effects->base, 0) == ELSEWHERE)
		walk->saved |= path->intact & REGISTER_BIT(effects->second);
}

/* Of the slot, of the frame record below it, or of a callee's record, which leads to that. */
static bool is_frame_address(const struct path *path, int offset)
{
	if (offset == ELSEWHERE)
		return false;
	if (path->is_in_callee)
		return !offset || offset == -WORD || offset == path->offsets[X86_RBP];
	return !offset || (offset == -WORD && path->offsets[X86_RBP] == -WORD);
}

static void note_store(struct path *path, int place, int offset)
{
	unsigned i = 0;

	while (i < path->spill_count && path->spills[i].place != place)
		i++;
	if (i == path->spill_count &&
	    (i == MAX_SPILLS || place == ELSEWHERE || !is_frame_address(path, offset)))
		return;
	path->spills[i] = (struct spill){place, offset};
	path->spill_count += i == path->spill_count;
}

static int offset_of_result(const struct path *path, const struct effects *effects)
{
	int64_t sign = effects->operation == OPERATION_SUBTRACT ? -1 : 1;

	switch (effects->size == WORD ? effects->operation : OPERATION_OTHER) {
	case OPERATION_MOVE:
		return effects->memory_size ? spilled_at(path, offset_of_memory(path, effects))
					    : offset_of(path, effects->second, 0);
	case OPERATION_ADDRESS:
		return offset_of_memory(path, effects);
	case OPERATION_ADD:
	case OPERATION_SUBTRACT:
		return effects->has_constant
			       ? offset_of(path, effects->first, sign * effects->constant)
			       : ELSEWHERE;
	default:
		return ELSEWHERE;
	}
}

static int next_stack_offset(const struct path *path, const struct instruction *instruction,
			     const struct effects *effects)
{
	if (copies_slot(path, effects))
		return 0;
	if (effects->operation == OPERATION_PUSH)
		return offset_of(path, X86_RSP, -WORD);
	if (effects->operation == OPERATION_POP)
		return effects->first == X86_RSP ? ELSEWHERE : offset_of(path, X86_RSP, WORD);
	if (effects->operation == OPERATION_LEAVE)
		return offset_of(path, X86_RBP, WORD);
	/* A call to the next instruction only pushes its place. */
	if (instruction->kind == INSTRUCTION_CALL)
		return offset_of(path, X86_RSP,
				 instruction->target == instruction->end ? -WORD : 0);
	if (!(effects->writes & REGISTER_BIT(X86_RSP)))
		return path->offsets[X86_RSP];
	return effects->first == X86_RSP ? offset_of_result(path, effects) : ELSEWHERE;
}

static void step(struct path *path, const struct instruction *instruction,
		 const struct effects *effects)
{
	unsigned writes =
		effects->writes | (instruction->kind == INSTRUCTION_CALL ? ~CALLEE_SAVED : 0);
	int stack = next_stack_offset(path, instruction, effects);
	int result = offset_of_result(path, effects);

	if (effects->operation == OPERATION_PUSH)
		note_store(path, stack, offset_of(path, effects->first, 0));
	else if (effects->operation == OPERATION_MOVE && effects->first == ARCH_NO_REGISTER)
		note_store(path, offset_of_memory(path, effects),
			   offset_of(path, effects->second, 0));
	if (effects->operation == OPERATION_SYSTEM_CALL)
		writes |= REGISTER_BIT(X86_RAX);
	path->intact &= instruction->kind == INSTRUCTION_CALL ? 0 : ~writes;
	path->holders &= ~writes;
	path->sums = (path->sums & ~writes) | (effects->operation == OPERATION_ADD ? writes : 0);
	if (effects->operation == OPERATION_POP && stack == WORD && effects->first < REGISTER_COUNT)
		path->holders |= REGISTER_BIT(effects->first);
	for (unsigned i = 0; i < REGISTER_COUNT; i++) {
		if (writes & REGISTER_BIT(i))
			path->offsets[i] = i == effects->first ? result : ELSEWHERE;
	}
	path->offsets[X86_RSP] = stack;
	path->address = instruction->end;
}

static void branch(struct walk *walk, const struct path *path, uint64_t target)
{
	const struct code_range *range = flow_range_of(walk->code, target);
	int stack = path->offsets[X86_RSP];

	if (range && range->start == target && range->is_called && !path->is_in_callee &&
	    (stack == ELSEWHERE || (!stack && !path->holders)) &&
	    range != flow_range_of(walk->code, path->address - 1))
		enter(walk, target);
	else
		add_path(walk, &walk->certain, *path, target);
}

static bool may_use_table(const struct path *path, const struct effects *jump)
{
	return jump->first == ARCH_NO_REGISTER ? jump->index != ARCH_NO_REGISTER
					       : path->sums & REGISTER_BIT(jump->first);
}

/*
 * Any block may be a case of a switch. But where other blocks have a frame and the jump has none,
 * it is a tail call, or else leads only to the labels of a table.
 */
static void branch_anywhere(struct walk *walk, const struct path *path, const struct effects *jump)
{
	const struct code_range *range = flow_range_of(walk->code, path->address - 1);
	const bool is_outside_frame =
		range && !path->offsets[X86_RSP] && (range->builds_frame || !range->is_called);
	struct instruction instruction;
	bool is_after_jump = false;

	if (!range ||
	    (is_outside_frame && (!may_use_table(path, jump) || !flow_scan(walk->code))) ||
	    (flow_marks(walk->code, range->start) & MARK_FANNED_OUT))
		return;
	flow_mark(walk->code, range->start, MARK_FANNED_OUT);
	remember(walk, &walk->seen, range->start);
	for (uint64_t address = range->start;
	     address < range->end && x86_decode(&walk->code->image, address, &instruction);
	     address = instruction.end) {
		is_after_jump = !x86_falls_through(&instruction) ||
				(is_after_jump && instruction.kind == INSTRUCTION_NOP);
		if (is_after_jump && instruction.end < range->end &&
		    (!is_outside_frame || (flow_marks(walk->code, instruction.end) & MARK_FOREIGN)))
			add_path(walk, &walk->doubtful, *path, instruction.end);
	}
}

/* Whether it may copy %rbp or load (%rbp), as code that looks for its caller's frame does. */
static bool fetches_frame(const struct arch_code *code, const struct code_range *range)
{
	size_t size;
	const uint8_t *at = image_at(&code->image, range->start, &size);
	const uint8_t *end = at + MIN(size, range->end - range->start);

	for (; size && at + 4 <= end; at++) {
		const bool loads = at[1] == 0x8b && (at[2] & 0xc7) == 0x45 && !at[3];
		const bool copies = at[1] == 0x89 && (at[2] >> 3 & 7) == X86_RBP && !(at[0] & 4);

		if ((at[0] & 0xf8) == 0x48 && (loads || copies))
			return true;
	}
	return false;
}

static void consider_callee(struct walk *walk, const struct path *caller, uint64_t address)
{
	const struct code_range *range = flow_range_of(walk->code, address);
	struct path path = *caller;
	bool is_given = false;

	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		is_given |= (ARGUMENTS & REGISTER_BIT(i)) &&
			    is_frame_address(caller, caller->offsets[i]);
	if (!range || caller->is_in_callee ||
	    !(is_given || (caller->offsets[X86_RBP] == -WORD && fetches_frame(walk->code, range))))
		return;
	path.is_in_callee = true;
	path.intact = 0;
	path.offsets[X86_RSP] = offset_of(caller, X86_RSP, -WORD);
	add_path(walk, &walk->callees, path, address);
}

/* A table of imports, or a pointer whose first value may be a function of this object. */
static void jump_through(struct walk *walk, const struct path *path, uint64_t pointer)
{
	size_t size;
	const uint8_t *bytes = image_at(&walk->code->image, pointer, &size);
	const uint64_t target = size >= WORD ? flow_read_signed(bytes, WORD) : 0;
	const struct code_range *range = flow_range_of(walk->code, target);

	remember(walk, &walk->imports, pointer);
	if (range && range->start == target)
		branch(walk, path, target);
}

/* Queues the instruction's other successors. False when the next one is not to follow at once. */
static bool fork_path(struct walk *walk, const struct path *path,
		      const struct instruction *instruction, const struct effects *effects)
{
	const struct code_range *range = flow_range_of(walk->code, instruction->address);

	if (instruction->kind == INSTRUCTION_CALL) {
		if (!range || instruction->end < range->end)
			add_path(walk, &walk->doubtful, *path, instruction->end);
		return false;
	}
	if (instruction->is_direct)
		branch(walk, path, instruction->target);
	else if (path->is_in_callee)
		return x86_falls_through(instruction);
	else if (instruction->kind == INSTRUCTION_JUMP && instruction->relative_size)
		jump_through(walk, path, instruction->target);
	else if (instruction->kind == INSTRUCTION_JUMP)
		branch_anywhere(walk, path, effects);
	return x86_falls_through(instruction) && instruction->kind != INSTRUCTION_BREAKPOINT;
}

/* A path that pops more than the slot is on another stack, as in the child of clone(). */
static void follow(struct walk *walk, struct path path)
{
	struct instruction instruction;
	struct effects effects;

	do {
		if (path.offsets[X86_RSP] > WORD ||
		    (flow_marks(walk->code, path.address) & MARK_WALKED) ||
		    !flow_mark(walk->code, path.address, MARK_WALKED))
			return;
		remember(walk, &walk->seen, path.address);
		if (!x86_decode_effects(&walk->code->image, path.address, &instruction, &effects))
			return;
		observe(walk, &path, &instruction, &effects);
		if (instruction.kind == INSTRUCTION_CALL && instruction.is_direct)
			consider_callee(walk, &path, instruction.target);
		step(&path, &instruction, &effects);
	} while (fork_path(walk, &path, &instruction, &effects));
}

static void explore(struct walk *walk, uint64_t address)
{
	enter(walk, address);
	while (!walk->is_out_of_memory &&
	       (walk->certain.count || walk->doubtful.count || walk->callees.count)) {
		struct paths *paths = walk->certain.count    ? &walk->certain
				      : walk->doubtful.count ? &walk->doubtful
							     : &walk->callees;

		follow(walk, paths->items[--paths->count]);
	}
	for (size_t i = 0; i < walk->seen.count; i++)
		flow_unmark(walk->code, walk->seen.items[i], MARK_WALKED | MARK_FANNED_OUT);
	free(walk->seen.items);
	free(walk->certain.items);
	free(walk->doubtful.items);
	free(walk->callees.items);
}

bool arch_code_reads_return_address(struct arch_code *code, uint64_t address,
				    struct import_judge *judge)
{
	struct walk walk = {.code = code};
	bool reads;

	explore(&walk, address);
	/* One that saves the whole context only returns there again, and a stub can do that. */
	reads = walk.is_out_of_memory || (walk.reads && (walk.saved & CONTEXT) != CONTEXT);
	for (size_t i = 0; !reads && i < walk.imports.count; i++)
		reads = judge->reads_return_address(judge, code, walk.imports.items[i]);
	if (reads)
		flow_mark(code, address, MARK_READS_SLOT);
	for (size_t i = 0; !reads && i < walk.functions.count; i++)
		flow_mark(code, walk.functions.items[i], MARK_LEAVES_SLOT);
	free(walk.functions.items);
	free(walk.imports.items);
	return reads;
}
