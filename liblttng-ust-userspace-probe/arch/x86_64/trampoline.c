/* Writes the code that stops at a patch's points and runs the instructions that it displaced. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/patch/memory.h"
#include "liblttng-ust-userspace-probe/processor/x86_64-gates.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/frames.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/plan.h"

#define EMIT(writer, ...) \
	emit(writer, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* The first pass only measures, so that the second knows where forward branches lead. */
struct writer {
	const struct patch_request *request;
	const struct plan *plan;
	struct patch *patch; /* NULL in the first pass */
	uint8_t *bytes;
	uintptr_t address;
	size_t size;
	unsigned point_count;
	bool is_out_of_reach;
	struct frames frames;
	uint64_t place; /* in the file: what the code that is being written stands for */
	uint32_t moved_to[MAX_COPIED_SIZE];
};

static void emit(struct writer *writer, const void *bytes, size_t size)
{
	if (writer->patch)
		memcpy(writer->bytes + writer->size, bytes, size);
	writer->size += size;
}

/* For unwinders: from here on, %rsp is lower than the program's by `depth`. */
static void note_depth(struct writer *writer, int depth)
{
	if (writer->patch)
		frames_add(&writer->frames, writer->size, writer->request->bias + writer->place,
			   depth);
}

static void note_place(struct writer *writer, uint64_t place)
{
	writer->place = place;
	note_depth(writer, 0);
}

static void emit_word(struct writer *writer, uint64_t word)
{
	emit(writer, &word, sizeof(word));
}

/* The distance to `target` from the end of an instruction that has `rest` more bytes. */
static void emit_distance(struct writer *writer, uintptr_t target, size_t rest)
{
	int64_t distance = target - (writer->address + writer->size + 4 + rest);

	writer->is_out_of_reach |= writer->patch && distance != (int32_t)distance;
	emit(writer, &distance, 4);
}

static void emit_jump(struct writer *writer, uintptr_t target)
{
	EMIT(writer, OPCODE_JUMP);
	emit_distance(writer, target, 0);
}

/* lea bytes(%rsp), %rsp: it leaves the flags alone. */
static void emit_stack_move(struct writer *writer, int32_t bytes)
{
	EMIT(writer, 0x48, 0x8d, 0xa4, 0x24);
	emit(writer, &bytes, sizeof(bytes));
}

static struct point *add_point(struct writer *writer, uint64_t address, enum probe_kind kind)
{
	struct point *point = writer->patch ? &writer->patch->points[writer->point_count] : NULL;

	writer->point_count++;
	if (point)
		*point = (struct point){.address = writer->request->bias + address,
					.kind = kind,
					.patch = writer->patch};
	return point;
}

/* The trampoline starts with the two gates' addresses. */
static void emit_gate_call(struct writer *writer, const struct point *point, enum probe_kind kind)
{
	emit_stack_move(writer, -RED_ZONE);
	note_depth(writer, RED_ZONE);
	EMIT(writer, 0x51); /* push %rcx */
	note_depth(writer, RED_ZONE + 8);
	EMIT(writer, 0x48, 0xb9); /* movabs $point, %rcx */
	emit_word(writer, (uintptr_t)point);
	EMIT(writer, 0xff, 0x15); /* call *gate(%rip) */
	emit_distance(writer, writer->address + (kind == PROBE_SDT ? 8 : 0), 0);
}

static void emit_gate_exit(struct writer *writer, int32_t dropped)
{
	note_depth(writer, RED_ZONE + 8);
	EMIT(writer, 0x59); /* pop %rcx */
	note_depth(writer, RED_ZONE);
	emit_stack_move(writer, RED_ZONE + dropped);
	note_depth(writer, -dropped);
}

/* The gate leaves %rcx non-zero when it has put a return stub in place of the return address. */
static void emit_entry(struct writer *writer)
{
	struct point *point = add_point(writer, writer->plan->start, PROBE_FUNCTION);

	emit_gate_call(writer, point, PROBE_FUNCTION);
	EMIT(writer, 0xe3, 13); /* jrcxz past the next three instructions */
	emit_gate_exit(writer, 8);
	EMIT(writer, 0xff, 0x64, 0x24, 0xf8); /* jmp *-8(%rsp) */
	emit_gate_exit(writer, 0);
	if (point)
		point->body = writer->address + writer->size;
}

static uintptr_t target_of(const struct writer *writer, const struct instruction *instruction)
{
	const struct plan *plan = writer->plan;
	uint64_t target = instruction->target;

	if (plan->is_whole && instruction->is_direct && target >= plan->start && target < plan->end)
		return writer->address + writer->moved_to[target - plan->start];
	return writer->request->bias + target;
}

static void emit_copy(struct writer *writer, const struct instruction *instruction,
		      const uint8_t *bytes)
{
	size_t after = instruction->relative_offset + 4;

	if (!instruction->relative_size) {
		emit(writer, bytes, instruction->length);
		return;
	}
	emit(writer, bytes, instruction->relative_offset);
	emit_distance(writer, target_of(writer, instruction), instruction->length - after);
	emit(writer, bytes + after, instruction->length - after);
}

/* The callee must return to the original code, which is what unwind tables describe. */
static void emit_call(struct writer *writer, const struct instruction *call)
{
	uint8_t jump[16];

	EMIT(writer, 0xff, 0x35, call->is_direct ? JUMP_SIZE : call->length, 0, 0, 0); /* push */
	note_depth(writer, 8);
	if (call->is_direct) {
		emit_jump(writer, target_of(writer, call));
	} else {
		memcpy(jump, call->bytes, call->length);
		jump[call->modrm_offset] += 2 << 3; /* ff /2 becomes ff /4 */
		emit_copy(writer, call, jump);
	}
	emit_word(writer, writer->request->bias + call->end);
}

static void emit_short_branch(struct writer *writer, const struct instruction *branch)
{
	uint8_t opcode = branch->bytes[branch->relative_offset - 1];

	if (opcode == OPCODE_SHORT_JUMP) {
		EMIT(writer, OPCODE_JUMP);
	} else if ((opcode & 0xf0) == 0x70) {
		EMIT(writer, 0x0f, opcode + 0x10);
	} else {
		/* loop and jrcxz have no long form: they branch to a jump that is else skipped. */
		emit(writer, branch->bytes, branch->relative_offset);
		EMIT(writer, SHORT_JUMP_SIZE, OPCODE_SHORT_JUMP, JUMP_SIZE, OPCODE_JUMP);
	}
	emit_distance(writer, target_of(writer, branch), 0);
}

static void emit_instruction(struct writer *writer, const struct instruction *instruction)
{
	uint64_t address = instruction->address;

	writer->moved_to[address - writer->plan->start] = writer->size;
	note_place(writer, address);
	if (flow_marks(writer->request->code, address) & MARK_SDT) {
		emit_gate_call(writer, add_point(writer, address, PROBE_SDT), PROBE_SDT);
		emit_gate_exit(writer, 0);
	}
	if (instruction->kind == INSTRUCTION_CALL)
		emit_call(writer, instruction);
	else if (instruction->relative_size == 1)
		emit_short_branch(writer, instruction);
	else
		emit_copy(writer, instruction, instruction->bytes);
}

/* An SDT site's patch serves its function too, in case that is probed later. */
static bool serves_entry(const struct patch_request *request, const struct plan *plan)
{
	return request->kind == PROBE_FUNCTION ||
	       ((flow_marks(request->code, plan->start) & MARK_FUNCTION) &&
		!flow_loops_to(request->code, plan->start));
}

static void emit_trampoline(struct writer *writer)
{
	const struct plan *plan = writer->plan;
	const struct image *image = &writer->request->code->image;
	struct instruction instruction;

	writer->size = 0;
	writer->point_count = 0;
	emit_word(writer, (uintptr_t)x86_entry_gate);
	emit_word(writer, (uintptr_t)x86_sdt_gate);
	note_place(writer, plan->anchor);
	if (plan->pushes)
		emit_stack_move(writer, 8 * plan->pushes);
	note_place(writer, plan->start);
	if (serves_entry(writer->request, plan))
		emit_entry(writer);
	for (uint64_t address = plan->start;
	     address < plan->end && x86_decode(image, address, &instruction);
	     address = instruction.end)
		emit_instruction(writer, &instruction);
	note_place(writer, plan->end);
	emit_jump(writer, writer->request->bias + plan->end);
}

static int write_trampoline(struct writer *writer)
{
	emit_trampoline(writer);
	writer->address =
		memory_allocate_near(writer->request->bias + writer->plan->start, writer->size);
	writer->bytes = malloc(writer->size);
	writer->patch =
		calloc(1, sizeof(struct patch) + writer->point_count * sizeof(struct point));
	if (!writer->address || !writer->bytes || !writer->patch)
		return -ENOMEM;
	emit_trampoline(writer);
	writer->patch->point_count = writer->point_count;
	if (frames_publish(
		    &writer->frames,
		    (struct unwind_piece){.start = writer->address,
					  .end = writer->address + writer->size,
					  .origin = writer->request->bias + writer->plan->start}))
		return -ENOMEM;
	return writer->is_out_of_reach
		       ? -ERANGE
		       : memory_write_code(writer->address, writer->bytes, writer->size, true);
}

int x86_trampoline_create(const struct patch_request *request, const struct plan *plan,
			  struct patch **patch, uintptr_t *trampoline)
{
	struct writer writer = {.request = request, .plan = plan};
	int error = write_trampoline(&writer);

	free(writer.bytes);
	if (error) {
		free(writer.patch);
		return error;
	}
	*patch = writer.patch;
	*trampoline = writer.address + 2 * sizeof(uint64_t);
	return 0;
}
