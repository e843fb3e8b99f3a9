/*
 * Finds code that a program may copy elsewhere and run there. A relative jump would then miss its
 * trampoline. Only code that refers to nothing outside itself can be copied.
 */
#include "liblttng-ust-userspace-probe/arch/x86_64/flow.h"

/* A runtime's precompiled functions, which are copied together, take at least this much. */
#define LEAST_BLOB_SIZE 65536

/* Data among a blob's instructions makes a few of its functions seem to refer outside it. */
#define STRAY_SHARE 16

static bool refers_outside(const struct arch_code *code, const struct code_range *range,
			   const struct code_range *outer)
{
	struct instruction instruction;
	size_t size;

	for (uint64_t address = range->start;
	     address < range->end && x86_decode(&code->image, address, &instruction);
	     address = instruction.end) {
		if (instruction.relative_size &&
		    instruction.target - outer->start >= outer->end - outer->start &&
		    (instruction.target > code->start ||
		     image_at(&code->image, instruction.target, &size)))
			return true;
	}
	return false;
}

static bool is_closed(const struct arch_code *code, const struct code_range *stretch)
{
	size_t first = flow_range_after(code, stretch->start), strays = 0;
	size_t count = flow_range_after(code, stretch->end) - first;

	for (size_t i = 0; i < count && strays <= count / STRAY_SHARE; i++)
		strays += refers_outside(code, &code->ranges[first + i], stretch);
	return strays <= count / STRAY_SHARE;
}

/* V8's built-in functions are such a blob. */
static bool is_in_blob(struct arch_code *code, uint64_t address)
{
	struct code_range stretch;

	if (!image_lacks_frame_info(&code->image, address, &stretch) ||
	    stretch.end - stretch.start < LEAST_BLOB_SIZE)
		return false;
	if (code->last_stretch != stretch.end)
		code->is_last_stretch_blob =
			image_has_frame_tables(&code->image) && is_closed(code, &stretch);
	code->last_stretch = stretch.end;
	return code->is_last_stretch_blob;
}

enum copying flow_copying(struct arch_code *code, const struct code_range *range)
{
	unsigned end_marks;

	if (!range)
		return COPYING_NONE;
	if (!range->has_frame_info && is_in_blob(code, range->start))
		return COPYING_BLOB;
	if (!(flow_marks(code, range->start) & MARK_TAKEN) ||
	    (code->facts[range - code->ranges] & (RANGE_REACHES_OUT | RANGE_OPAQUE)))
		return COPYING_NONE;
	/* Nothing but a copy has a use for the end of a function. */
	end_marks = flow_marks(code, range->end);
	return (end_marks & MARK_TAKEN) && !(end_marks & MARK_START) ? COPYING_LIKELY
								     : COPYING_POSSIBLE;
}
