/* What one instruction does with the general registers and with memory. */
#ifndef PROBE_ARCH_X86_64_EFFECTS_H
#define PROBE_ARCH_X86_64_EFFECTS_H

#include "liblttng-ust-userspace-probe/arch/x86_64/decode.h"
#include "liblttng-ust-userspace-probe/patch/arch.h"

#define REGISTER_COUNT 16
#define REGISTER_BIT(number) (1U << (number))

/* Those that a function must give back as it found them, but for %rsp. */
#define CALLEE_SAVED (REGISTER_BIT(X86_RBX) | REGISTER_BIT(X86_RBP) | 0xf000U)

enum operation {
	OPERATION_OTHER,
	OPERATION_MOVE,
	OPERATION_EXTEND, /* with the sign, from 32 bits to 64 */
	OPERATION_ADDRESS,
	OPERATION_ADD,
	OPERATION_SUBTRACT,
	OPERATION_SCRAMBLE, /* what protects or chooses a pointer: xor, rotation, cmov */
	OPERATION_PUSH,
	OPERATION_POP,
	OPERATION_LEAVE,
	OPERATION_SYSTEM_CALL,
	OPERATION_RETURN,
	OPERATION_NOTHING, /* a nop, a prefetch, or the `or $0` that serves as a fence */
};

/* Each register is a number, or ARCH_NO_REGISTER. */
struct effects {
	enum operation operation;
	uint8_t first; /* the operands, in Intel's order, if they are registers */
	uint8_t second;
	uint8_t size; /* of the first */
	uint8_t base; /* of the operand in memory */
	uint8_t index;
	uint16_t memory_size; /* 0 without one */
	int64_t displacement;
	bool has_constant;
	int64_t constant;
	unsigned reads;  /* a bit for each register that it names and reads */
	unsigned writes; /* and for each that it changes */
};

/* As x86_decode(), and a few times slower. */
bool x86_decode_effects(const struct image *image, uint64_t address,
			struct instruction *instruction, struct effects *effects);

#endif
