/*
 * Proves where a range's computed jumps lead.
 *
 * A jump to a plain pointer needs no proof: the pointer was stored or taken somewhere, and flow.c
 * marks all such. A jump to a sum needs its table. A table is read up to the first entry that no
 * label could have, which is never before its true end, whatever check guards the jump.
 */
#include "liblttng-ust-userspace-probe/arch/x86_64/effects.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/flow.h"

/* Where a register's value came from. */
enum origin {
	ORIGIN_EARLIER, /* before this run of instructions */
	ORIGIN_POINTER,
	ORIGIN_NARROW_ENTRY, /* four bytes of memory */
	ORIGIN_WIDE_ENTRY,   /* eight, which may also be a pointer */
	ORIGIN_NARROW_TABLE,
	ORIGIN_WIDE_TABLE,
	ORIGIN_LABEL, /* a table's address plus an entry */
	ORIGIN_UNKNOWN,
};

struct prover {
	struct arch_code *code;
	const struct code_range *range;
	enum origin origins[REGISTER_COUNT];
	/* The registers that hold a table somewhere, as when its address is taken before a loop. */
	unsigned narrow_tables;
	unsigned wide_tables;
};

static bool may_be_label(const struct prover *prover, uint64_t address)
{
	const struct code_range *range = flow_range_of(prover->code, address);
	unsigned marks = flow_marks(prover->code, address);

	if (range == prover->range)
		return marks & MARK_INSTRUCTION;
	/* A case that cannot happen may lie at the end, and a rare one in a part that was moved. */
	return address == prover->range->end || (marks & MARK_FOREIGN) ||
	       (range && !range->is_called);
}

/* Marks the labels of what may be a table. True if any is in the range. */
static bool read_table(const struct prover *prover, uint64_t table, size_t width, uint64_t base)
{
	size_t size;
	const uint8_t *entry = image_at(&prover->code->image, table, &size);
	bool is_table = false;

	for (; size >= width; size -= width, entry += width) {
		uint64_t label = base + flow_read_signed(entry, width);

		if (!may_be_label(prover, label))
			break;
		flow_mark(prover->code, label, MARK_FOREIGN);
		is_table |= flow_range_of(prover->code, label) == prover->range;
	}
	return is_table;
}

static enum origin origin_of_address(const struct prover *prover, uint64_t address)
{
	if (read_table(prover, address, 8, address))
		return ORIGIN_WIDE_TABLE;
	if (read_table(prover, address, 4, address))
		return ORIGIN_NARROW_TABLE;
	read_table(prover, address, 8, 0);
	return ORIGIN_POINTER;
}

static enum origin origin_in(const struct prover *prover, uint8_t number)
{
	return number == ARCH_NO_REGISTER ? ORIGIN_UNKNOWN : prover->origins[number];
}

static bool is_table_for(const struct prover *prover, uint8_t number, enum origin entry)
{
	enum origin origin = origin_in(prover, number);
	bool is_narrow = entry == ORIGIN_NARROW_ENTRY;

	if (number == ARCH_NO_REGISTER || (!is_narrow && entry != ORIGIN_WIDE_ENTRY))
		return false;
	if (origin == ORIGIN_EARLIER)
		return (is_narrow ? prover->narrow_tables : prover->wide_tables) &
		       REGISTER_BIT(number);
	return origin == (is_narrow ? ORIGIN_NARROW_TABLE : ORIGIN_WIDE_TABLE);
}

static enum origin origin_of_sum(const struct prover *prover, uint8_t a, uint8_t b)
{
	return is_table_for(prover, a, origin_in(prover, b)) ||
			       is_table_for(prover, b, origin_in(prover, a))
		       ? ORIGIN_LABEL
		       : ORIGIN_UNKNOWN;
}

static bool is_known_target(enum origin origin)
{
	return origin != ORIGIN_NARROW_ENTRY && origin != ORIGIN_UNKNOWN;
}

static enum origin origin_of_copy(const struct prover *prover, const struct effects *effects)
{
	if (effects->memory_size)
		return effects->memory_size == 8   ? ORIGIN_WIDE_ENTRY
		       : effects->memory_size == 4 ? ORIGIN_NARROW_ENTRY
						   : ORIGIN_UNKNOWN;
	if (effects->has_constant)
		return ORIGIN_POINTER;
	/* It may be a table still, but not by this register's name. */
	return origin_in(prover, effects->second) == ORIGIN_EARLIER
		       ? ORIGIN_POINTER
		       : origin_in(prover, effects->second);
}

/* Of the instruction's first operand. */
static enum origin origin_of_result(const struct prover *prover,
				    const struct instruction *instruction,
				    const struct effects *effects)
{
	switch (effects->operation) {
	case OPERATION_MOVE:
	case OPERATION_EXTEND:
		return origin_of_copy(prover, effects);
	case OPERATION_ADDRESS:
		if (instruction->relative_size)
			return origin_of_address(prover, instruction->target);
		return effects->displacement ? ORIGIN_UNKNOWN
					     : origin_of_sum(prover, effects->base, effects->index);
	case OPERATION_ADD:
		if (effects->memory_size == 8 &&
		    is_table_for(prover, effects->first, ORIGIN_WIDE_ENTRY))
			return ORIGIN_LABEL;
		return origin_of_sum(prover, effects->first, effects->second);
	case OPERATION_SCRAMBLE:
		return is_known_target(origin_in(prover, effects->first)) &&
				       (effects->second == ARCH_NO_REGISTER ||
					is_known_target(origin_in(prover, effects->second)))
			       ? ORIGIN_POINTER
			       : ORIGIN_UNKNOWN;
	case OPERATION_POP:
		return ORIGIN_POINTER;
	default:
		return ORIGIN_UNKNOWN;
	}
}

static void follow(struct prover *prover, const struct instruction *instruction,
		   const struct effects *effects)
{
	enum origin result = origin_of_result(prover, instruction, effects);

	for (unsigned i = 0; i < REGISTER_COUNT; i++) {
		if (!x86_falls_through(instruction))
			prover->origins[i] = ORIGIN_EARLIER;
		else if (instruction->kind == INSTRUCTION_CALL && !(CALLEE_SAVED & REGISTER_BIT(i)))
			prover->origins[i] = ORIGIN_POINTER;
		else if (effects->writes & REGISTER_BIT(i))
			prover->origins[i] = i == effects->first ? result : ORIGIN_UNKNOWN;
		prover->narrow_tables |= (prover->origins[i] == ORIGIN_NARROW_TABLE) << i;
		prover->wide_tables |= (prover->origins[i] == ORIGIN_WIDE_TABLE) << i;
	}
}

static bool is_proven(const struct prover *prover, const struct effects *jump)
{
	if (jump->first != ARCH_NO_REGISTER)
		return is_known_target(prover->origins[jump->first]);
	/* Such a table may lie among the code, where no stored address is looked for. */
	if (jump->base == ARCH_NO_REGISTER && jump->index != ARCH_NO_REGISTER)
		read_table(prover, jump->displacement, 8, 0);
	return true;
}

static bool prove_pass(struct prover *prover)
{
	struct instruction instruction;
	struct effects effects;
	bool are_proven = true;

	memset(prover->origins, 0, sizeof(prover->origins));
	for (uint64_t address = prover->range->start;
	     address < prover->range->end &&
	     x86_decode_effects(&prover->code->image, address, &instruction, &effects);
	     address = instruction.end) {
		if (instruction.kind == INSTRUCTION_JUMP && !instruction.relative_size)
			are_proven &= is_proven(prover, &effects);
		follow(prover, &instruction, &effects);
	}
	return are_proven;
}

bool flow_prove_jumps(struct arch_code *code, const struct code_range *range)
{
	struct prover prover = {.code = code, .range = range};

	/* A table's address may be taken further down than its jump. */
	for (int pass = 0; pass < 2; pass++) {
		if (prove_pass(&prover))
			return true;
	}
	return false;
}
