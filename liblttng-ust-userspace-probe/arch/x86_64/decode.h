/* What patching needs to know about one instruction. */
#ifndef PROBE_ARCH_X86_64_DECODE_H
#define PROBE_ARCH_X86_64_DECODE_H

#include "liblttng-ust-userspace-probe/patch/image.h"

enum instruction_kind {
	INSTRUCTION_PLAIN,
	INSTRUCTION_NOP,
	INSTRUCTION_BREAKPOINT,
	INSTRUCTION_ENDBR,
	INSTRUCTION_PUSH,    /* of a whole general register */
	INSTRUCTION_RESERVE, /* subtracts a constant from %rsp */
	INSTRUCTION_BRANCH,
	INSTRUCTION_JUMP,
	INSTRUCTION_CALL,
	INSTRUCTION_STOP, /* ret, ud2, hlt */
};

struct instruction {
	const uint8_t *bytes;
	uint64_t address;
	uint64_t end;
	enum instruction_kind kind;
	uint8_t length;
	uint8_t modrm_offset;
	uint8_t relative_offset; /* of the field that holds `target`; 0 when there is none */
	uint8_t relative_size;
	bool is_direct; /* `target` is where it branches, and not the address of an operand */
	bool is_movable;
	bool takes_address; /* lea */
	uint64_t target;
	uint64_t immediate;
};

bool x86_decode(const struct image *image, uint64_t address, struct instruction *instruction);

static inline bool x86_falls_through(const struct instruction *instruction)
{
	return instruction->kind != INSTRUCTION_JUMP && instruction->kind != INSTRUCTION_STOP;
}

#endif
