/*
 * Finds where control can arrive.
 *
 * Decoding a whole object would take too long. What can come from afar (32-bit branches, jump
 * tables, stored addresses) is found by its byte pattern, everywhere. The rest comes from decoding
 * the ranges next to a site.
 */
#include "liblttng-ust-userspace-probe/arch/x86_64/flow.h"

#include <sys/param.h>

#include "common/base/array.h"

/* A short branch reaches 128 bytes, and may aim at padding that lies as far again from a site. */
#define NEIGHBOURHOOD 300

#define LEAST_LISTED_RETURNS 32

static bool holds(const struct code_range *range, uint64_t address)
{
	return range && address >= range->start && address < range->end;
}

size_t flow_range_after(const struct arch_code *code, uint64_t address)
{
	size_t low = 0, high = code->range_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (code->ranges[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

const struct code_range *flow_range_of(const struct arch_code *code, uint64_t address)
{
	size_t index = flow_range_after(code, address);

	return index < code->range_count && holds(&code->ranges[index], address)
		       ? &code->ranges[index]
		       : NULL;
}

static bool scan_code(struct arch_code *code, const Elf64_Phdr *segment, struct addresses *tables)
{
	size_t size;
	const uint8_t *bytes = image_at(&code->image, segment->p_vaddr, &size);

	for (size_t i = 2; i + 4 <= size; i++) {
		uint8_t last = bytes[i - 1], before = bytes[i - 2];
		bool is_branch = (last & 0xfe) == 0xe8 || (before == 0x0f && (last & 0xf0) == 0x80);
		bool is_lea = before == 0x8d && (last & 0xc7) == 0x05;
		uint64_t here = segment->p_vaddr + i, target;

		/* At a fixed address, mov $constant takes one too. A label's is found by decoding.
		 */
		if (!code->image.is_relocatable && (last & 0xf8) == 0xb8)
			flow_mark(code, flow_read_signed(bytes + i, 4), MARK_TAKEN);
		if (!is_branch && !is_lea)
			continue;
		target = here + 4 + flow_read_signed(bytes + i, 4);
		if (is_branch) {
			if (!(flow_marks(code, target) & MARK_FOREIGN) &&
			    !holds(flow_range_of(code, here), target))
				flow_mark(code, target, MARK_FOREIGN);
			continue;
		}
		flow_mark(code, target, MARK_FOREIGN | MARK_TAKEN);
		if (!addresses_add(tables, target))
			return false;
	}
	return true;
}

static void note_stored(struct arch_code *code, uint64_t address)
{
	const uint8_t *call;
	size_t size;

	if (!flow_mark(code, address, MARK_FOREIGN | MARK_TAKEN) ||
	    (flow_marks(code, address) & MARK_START))
		return;
	code->stored_label_count++;
	call = image_at(&code->image, address - 5, &size);
	if (size >= 5 && (call[0] == 0xe8 || (call[3] == 0xff && (call[4] & 0xf8) == 0xd0)))
		addresses_add(&code->stored_returns, address);
}

/* Absolute jump tables, labels and relocation addends are all aligned words. */
static void scan_words(struct arch_code *code, uint64_t address, uint64_t limit, size_t stride)
{
	size_t size;
	const uint8_t *bytes = image_at(&code->image, address, &size);
	uint64_t word;

	for (size_t i = -address % 8; i + 8 <= MIN(size, limit); i += stride) {
		memcpy(&word, bytes + i, sizeof(word));
		note_stored(code, word);
	}
}

static void scan_data(struct arch_code *code)
{
	const size_t addend = offsetof(Elf64_Rela, r_addend);

	for (size_t i = 0; i < code->image.binary->file.section_count; i++) {
		const Elf64_Shdr *header = &code->image.binary->file.sections[i];

		if (!(header->sh_flags & SHF_ALLOC) || header->sh_flags & SHF_EXECINSTR)
			continue;
		if (header->sh_type == SHT_RELA && header->sh_size)
			scan_words(code, header->sh_addr + addend, header->sh_size - addend,
				   sizeof(Elf64_Rela));
		else if (header->sh_type == SHT_PROGBITS &&
			 (!code->image.is_relocatable || header->sh_flags & SHF_WRITE))
			scan_words(code, header->sh_addr, header->sh_size, 8);
	}
}

/* A relative jump table ends at the next thing whose address is taken, if not before. */
static void scan_tables(struct arch_code *code, struct addresses *tables)
{
	addresses_sort(tables);
	for (size_t i = 0; i < tables->count; i++) {
		uint64_t start = tables->items[i];
		size_t size, offset = 0;
		const uint8_t *bytes = image_at(&code->image, start, &size);

		if (i + 1 < tables->count)
			size = MIN(size, tables->items[i + 1] - start);
		while (offset + 4 <= size &&
		       flow_mark(code, start + flow_read_signed(bytes + offset, 4), MARK_FOREIGN))
			offset += 4;
	}
}

static bool is_executable(const struct image *image, const Elf64_Phdr *segment)
{
	size_t size;

	return segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
	       image_at(image, segment->p_vaddr, &size) && size == segment->p_filesz;
}

static void mark_target(void *code, uint64_t address)
{
	flow_mark(code, address, MARK_FOREIGN);
}

bool flow_scan(struct arch_code *code)
{
	const struct probe_binary *binary = code->image.binary;
	struct addresses tables = {0};
	bool complete = true;

	if (code->is_scanned)
		return true;
	for (size_t i = 0; i < code->range_count; i++)
		flow_mark(code, code->ranges[i].start, MARK_FOREIGN | MARK_START);
	image_exports(&code->image, mark_target, code);
	for (size_t i = 0; i < binary->function_count; i++)
		flow_mark(code, binary->functions[i].address, MARK_FOREIGN | MARK_FUNCTION);
	for (size_t i = 0; i < binary->site_count; i++)
		flow_mark(code, binary->sites[i].address, MARK_SDT);
	for (size_t i = 0; complete && i < code->image.segment_count; i++) {
		if (is_executable(&code->image, &code->image.segments[i]))
			complete = scan_code(code, &code->image.segments[i], &tables);
	}
	scan_tables(code, &tables);
	scan_data(code);
	free(tables.items);
	code->is_scanned = complete;
	return complete;
}

struct arch_code *arch_code_create(const struct probe_binary *binary)
{
	struct arch_code *code = calloc(1, sizeof(*code));

	if (!code)
		return NULL;
	image_init(&code->image, binary);
	for (size_t i = 0; i < code->image.segment_count; i++) {
		const Elf64_Phdr *segment = &code->image.segments[i];

		if (!is_executable(&code->image, segment))
			continue;
		if (!code->size)
			code->start = segment->p_vaddr;
		code->size = segment->p_vaddr + segment->p_filesz - code->start;
	}
	if (!image_ranges(&code->image, &code->ranges, &code->range_count)) {
		code->marks = calloc(code->size + 1, sizeof(*code->marks));
		code->facts = calloc(code->range_count + 1, 1);
	}
	if (code->marks && code->facts)
		return code;
	arch_code_destroy(code);
	return NULL;
}

void arch_code_destroy(struct arch_code *code)
{
	if (!code)
		return;
	free(code->stored_returns.items);
	free(code->marks);
	free(code->ranges);
	free(code->facts);
	free(code);
}

bool arch_code_starts_function(struct arch_code *code, uint64_t address)
{
	const struct code_range *range = flow_range_of(code, address);

	return range ? range->start == address
		     : flow_scan(code) && (flow_marks(code, address) & MARK_FOREIGN);
}

bool arch_code_is_called(const struct arch_code *code, uint64_t address)
{
	const struct code_range *range = flow_range_of(code, address);

	/* The unwind table of the code that returns from a signal begins one byte early. */
	return address != code->image.binary->entry &&
	       (!range || address - range->start > 1 || range->is_called);
}

/* A few labels of a jump table follow calls too. In a runtime's table of frames, all do. */
struct addresses arch_code_take_listed_returns(struct arch_code *code)
{
	struct addresses listed = {0};

	if (flow_scan(code) && code->stored_returns.count >= LEAST_LISTED_RETURNS &&
	    code->stored_returns.count > code->stored_label_count / 2) {
		listed = code->stored_returns;
		code->stored_returns = (struct addresses){0};
		addresses_sort(&listed);
	}
	return listed;
}

static unsigned note_instruction(struct arch_code *code, const struct code_range *range,
				 const struct instruction *instruction)
{
	uint64_t constant = code->image.is_relocatable ? 0 : instruction->immediate;
	uint64_t label = instruction->takes_address ? instruction->target : constant;

	flow_mark(code, instruction->address, MARK_INSTRUCTION);
	if (instruction->kind == INSTRUCTION_CALL) {
		flow_mark(code, instruction->end, MARK_FOREIGN);
		if (instruction->is_direct)
			flow_mark(code, instruction->target, MARK_FOREIGN);
		return RANGE_CALLS;
	}
	if (instruction->is_direct) {
		flow_mark(code, instruction->target,
			  holds(range, instruction->target) ? MARK_LOCAL : MARK_FOREIGN);
		return 0;
	}
	if (instruction->kind == INSTRUCTION_JUMP)
		return instruction->relative_size ? 0 : RANGE_COMPUTES_JUMPS;
	if (!holds(range, label) || label == range->start)
		return 0;
	flow_mark(code, label, MARK_FOREIGN);
	return RANGE_TAKES_LABELS;
}

/* Returns where the padding ends. */
static uint64_t mark_padding(struct arch_code *code, uint64_t address, uint64_t limit)
{
	struct instruction filler;

	while (x86_decode(&code->image, address, &filler) && filler.end <= limit &&
	       (filler.kind == INSTRUCTION_NOP || filler.kind == INSTRUCTION_BREAKPOINT) &&
	       !(flow_marks(code, address) & MARK_SDT)) {
		flow_mark(code, address, MARK_INSTRUCTION);
		while (address < filler.end)
			flow_mark(code, address++, MARK_PADDING);
	}
	return address;
}

/* Where the function has built its frame. No jump leads into a frame that is half built. */
static uint64_t prologue_end(const struct arch_code *code, const struct code_range *range)
{
	uint64_t address = range->start, end = address;
	struct instruction instruction;

	while (range->is_called && address < range->end &&
	       x86_decode(&code->image, address, &instruction) && x86_falls_through(&instruction) &&
	       instruction.kind != INSTRUCTION_BRANCH && instruction.kind != INSTRUCTION_CALL) {
		address = instruction.end;
		if (instruction.kind == INSTRUCTION_PUSH || instruction.kind == INSTRUCTION_RESERVE)
			end = address;
		if (instruction.kind == INSTRUCTION_RESERVE)
			break;
	}
	return end;
}

static void give_up_proof(struct arch_code *code, const struct code_range *range)
{
	code->facts[range - code->ranges] |= RANGE_UNPROVEN;
	for (uint64_t address = prologue_end(code, range); address < range->end; address++) {
		if (flow_marks(code, address) & MARK_INSTRUCTION)
			flow_mark(code, address, MARK_FOREIGN);
	}
}

/* Returns the function that the range is a moved part of, if a jump back to it tells. */
static const struct code_range *study_range(struct arch_code *code, size_t index)
{
	const struct code_range *range = &code->ranges[index];
	uint64_t limit = index + 1 < code->range_count ? range[1].start : UINT64_MAX;
	uint64_t address = range->start;
	unsigned facts = RANGE_STUDIED;
	const struct code_range *parent = NULL;
	struct instruction instruction;

	while (address < range->end && x86_decode(&code->image, address, &instruction)) {
		facts |= note_instruction(code, range, &instruction);
		if (instruction.relative_size && !holds(range, instruction.target)) {
			facts |= RANGE_REACHES_OUT;
			if (instruction.is_direct && instruction.kind != INSTRUCTION_CALL &&
			    !(flow_marks(code, instruction.target) & MARK_START))
				parent = flow_range_of(code, instruction.target) ?: parent;
		}
		address = instruction.end;
		if (x86_falls_through(&instruction))
			continue;
		address = mark_padding(code, address, limit);
		if (address < range->end &&
		    (flow_marks(code, address) & (MARK_TAKEN | MARK_LOCAL)) == MARK_TAKEN)
			facts |= RANGE_IS_RESUMED;
	}
	/* Labels in hand and a computed jump: it may add offsets that we cannot find. */
	if (address < range->end || !image_landing_pads(&code->image, range, mark_target, code) ||
	    ((facts & RANGE_TAKES_LABELS) && (facts & RANGE_COMPUTES_JUMPS)))
		facts |= RANGE_OPAQUE;
	code->facts[index] = facts;
	if ((facts & RANGE_COMPUTES_JUMPS) && !flow_prove_jumps(code, range))
		give_up_proof(code, range);
	return parent;
}

static void study_with_parent(struct arch_code *code, size_t index)
{
	const struct code_range *parent = study_range(code, index);

	if (!parent || !parent->is_called)
		return;
	if (!code->facts[parent - code->ranges])
		study_range(code, parent - code->ranges);
	if (code->facts[parent - code->ranges] & RANGE_UNPROVEN)
		give_up_proof(code, &code->ranges[index]);
}

/* In code that cannot be decoded, whatever looks like a short branch is taken for one. */
static void scan_short_branches(struct arch_code *code, uint64_t start, uint64_t end)
{
	for (uint64_t address = start; address < end; address++) {
		size_t size;
		const uint8_t *bytes = image_at(&code->image, address, &size);
		const struct code_range *range;

		if (size < 2 ||
		    (*bytes != 0xeb && (*bytes & 0xf0) != 0x70 && (*bytes & 0xfc) != 0xe0))
			continue;
		range = flow_range_of(code, address);
		if (!range || (code->facts[range - code->ranges] & RANGE_OPAQUE))
			flow_mark(code, address + 2 + (int8_t)bytes[1], MARK_FOREIGN);
	}
}

const struct code_range *flow_study(struct arch_code *code, uint64_t address, unsigned *facts)
{
	uint64_t start = address - MIN(address, NEIGHBOURHOOD), end = address + NEIGHBOURHOOD;
	const struct code_range *range = flow_range_of(code, address);

	for (size_t i = flow_range_after(code, start);
	     i < code->range_count && code->ranges[i].start < end; i++) {
		if (!code->facts[i])
			study_with_parent(code, i);
	}
	scan_short_branches(code, start, end);
	*facts = range && (flow_marks(code, address) & MARK_INSTRUCTION)
			 ? code->facts[range - code->ranges]
			 : RANGE_OPAQUE;
	return range;
}

/* Code that starts by building a frame can only be entered again after leaving it. */
bool flow_loops_to(const struct arch_code *code, uint64_t address)
{
	struct instruction first;

	if (!(flow_marks(code, address) & MARK_LOCAL))
		return false;
	while (x86_decode(&code->image, address, &first)) {
		if (first.kind != INSTRUCTION_ENDBR)
			return first.kind != INSTRUCTION_PUSH && first.kind != INSTRUCTION_RESERVE;
		address = first.end;
	}
	return true;
}

bool flow_is_unused(const struct arch_code *code, uint64_t address)
{
	const struct code_range *range = flow_range_of(code, address);

	if (!(flow_marks(code, address) & MARK_PADDING) ||
	    (range && (code->facts[range - code->ranges] & RANGE_OPAQUE)))
		return false;
	for (; flow_marks(code, address) & MARK_PADDING; address--) {
		if (flow_marks(code, address) & MARK_TARGET)
			return false;
	}
	return true;
}
