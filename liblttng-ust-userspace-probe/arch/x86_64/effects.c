#include "liblttng-ust-userspace-probe/arch/x86_64/effects.h"

#include <Zydis/Zydis.h>

static enum operation classify(const ZydisDecodedInstruction *decoded)
{
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
		return OPERATION_MOVE;
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CDQE:
		return OPERATION_EXTEND;
	case ZYDIS_MNEMONIC_LEA:
		return OPERATION_ADDRESS;
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_OR:
		if (decoded->raw.imm[0].size && !decoded->raw.imm[0].value.u)
			return OPERATION_NOTHING;
		return decoded->mnemonic == ZYDIS_MNEMONIC_ADD ? OPERATION_ADD : OPERATION_OTHER;
	case ZYDIS_MNEMONIC_SUB:
		return OPERATION_SUBTRACT;
	case ZYDIS_MNEMONIC_XOR:
	case ZYDIS_MNEMONIC_ROR:
		return OPERATION_SCRAMBLE;
	case ZYDIS_MNEMONIC_PUSH:
	case ZYDIS_MNEMONIC_PUSHFQ:
		return OPERATION_PUSH;
	case ZYDIS_MNEMONIC_POP:
	case ZYDIS_MNEMONIC_POPFQ:
		return OPERATION_POP;
	case ZYDIS_MNEMONIC_LEAVE:
		return OPERATION_LEAVE;
	case ZYDIS_MNEMONIC_SYSCALL:
		return OPERATION_SYSTEM_CALL;
	case ZYDIS_MNEMONIC_RET:
		return OPERATION_RETURN;
	case ZYDIS_MNEMONIC_NOP:
		return OPERATION_NOTHING;
	default:
		if (decoded->meta.category == ZYDIS_CATEGORY_PREFETCH)
			return OPERATION_NOTHING;
		return decoded->meta.category == ZYDIS_CATEGORY_CMOV ? OPERATION_SCRAMBLE
								     : OPERATION_OTHER;
	}
}

/* Zydis lists the general registers by size. Among the bytes, %ah to %bh come after %bl. */
static uint8_t number_of(ZydisRegister name)
{
	if (name < ZYDIS_REGISTER_AL || name > ZYDIS_REGISTER_R15)
		return ARCH_NO_REGISTER;
	if (name >= ZYDIS_REGISTER_AX)
		return (name - ZYDIS_REGISTER_AX) % REGISTER_COUNT;
	return name - (name >= ZYDIS_REGISTER_AH ? ZYDIS_REGISTER_AH : ZYDIS_REGISTER_AL);
}

_Static_assert(ZYDIS_REGISTER_R15 == ZYDIS_REGISTER_AX + 3 * REGISTER_COUNT - 1, "see number_of()");

static unsigned bit_of(uint8_t number)
{
	return number == ARCH_NO_REGISTER ? 0 : REGISTER_BIT(number);
}

static void note_operand(struct effects *effects, const ZydisDecodedOperand *operand)
{
	bool is_named = operand->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN;

	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
		unsigned bit = bit_of(number_of(operand->reg.value));

		effects->writes |= operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bit : 0;
		effects->reads |=
			is_named && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) ? bit : 0;
	} else if (is_named && operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
		effects->base = number_of(operand->mem.base);
		effects->index = number_of(operand->mem.index);
		effects->displacement = operand->mem.disp.value;
		effects->memory_size = operand->size / 8;
		effects->reads |= bit_of(effects->base) | bit_of(effects->index);
	} else if (is_named && operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		effects->has_constant = true;
		effects->constant = operand->imm.value.s;
	}
}

static uint8_t register_of(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? number_of(operand->reg.value)
							    : ARCH_NO_REGISTER;
}

bool x86_decode_effects(const struct image *image, uint64_t address,
			struct instruction *instruction, struct effects *effects)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction decoded;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!x86_decode(image, address, instruction) ||
	    !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, instruction->bytes, instruction->length,
						 &decoded, operands)))
		return false;
	*effects = (struct effects){
		.operation = classify(&decoded),
		.first = decoded.operand_count ? register_of(&operands[0]) : ARCH_NO_REGISTER,
		.second = decoded.operand_count > 1 ? register_of(&operands[1]) : ARCH_NO_REGISTER,
		.size = decoded.operand_count ? operands[0].size / 8 : 0,
		.base = ARCH_NO_REGISTER,
		.index = ARCH_NO_REGISTER,
	};
	for (unsigned i = 0; effects->operation != OPERATION_NOTHING && i < decoded.operand_count;
	     i++)
		note_operand(effects, &operands[i]);
	return true;
}
