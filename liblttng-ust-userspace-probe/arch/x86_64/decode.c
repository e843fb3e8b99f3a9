/* Classifies instructions, with Zydis. */
#include "liblttng-ust-userspace-probe/arch/x86_64/decode.h"

#include <Zydis/Zydis.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

#define REGISTER_RSP 4

static enum instruction_kind classify(const ZydisDecodedInstruction *decoded)
{
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_NOP:
		return INSTRUCTION_NOP;
	case ZYDIS_MNEMONIC_INT3:
		return INSTRUCTION_BREAKPOINT;
	case ZYDIS_MNEMONIC_ENDBR64:
		return INSTRUCTION_ENDBR;
	case ZYDIS_MNEMONIC_PUSH:
		return (decoded->opcode & 0xf8) == 0x50 && decoded->operand_width == 64
			       ? INSTRUCTION_PUSH
			       : INSTRUCTION_PLAIN;
	case ZYDIS_MNEMONIC_SUB:
		return decoded->raw.imm[0].size && decoded->raw.modrm.mod == 3 &&
				       decoded->raw.modrm.rm == REGISTER_RSP && !decoded->raw.rex.B
			       ? INSTRUCTION_RESERVE
			       : INSTRUCTION_PLAIN;
	case ZYDIS_MNEMONIC_JMP:
		return INSTRUCTION_JUMP;
	case ZYDIS_MNEMONIC_CALL:
		return INSTRUCTION_CALL;
	case ZYDIS_MNEMONIC_RET:
	case ZYDIS_MNEMONIC_UD2:
	case ZYDIS_MNEMONIC_HLT:
		return INSTRUCTION_STOP;
	default:
		return decoded->raw.imm[0].is_relative ? INSTRUCTION_BRANCH : INSTRUCTION_PLAIN;
	}
}

/* A moved call pushes its return address first, which would shift an operand on the stack. */
static bool is_movable_call(const ZydisDecodedInstruction *decoded)
{
	bool through_rsp = decoded->attributes & ZYDIS_ATTRIB_HAS_SIB
				   ? decoded->raw.sib.base == REGISTER_RSP
				   : decoded->raw.modrm.rm == REGISTER_RSP;

	return decoded->meta.branch_type != ZYDIS_BRANCH_TYPE_FAR &&
	       (!through_rsp || decoded->raw.rex.B);
}

static void find_target(const ZydisDecodedInstruction *decoded, struct instruction *instruction)
{
	if (decoded->raw.imm[0].is_relative) {
		instruction->is_direct = true;
		instruction->relative_offset = decoded->raw.imm[0].offset;
		instruction->relative_size = decoded->raw.imm[0].size / 8;
		instruction->target = instruction->end + decoded->raw.imm[0].value.s;
		instruction->is_movable &= instruction->relative_size != 2;
		return;
	}
	instruction->immediate = decoded->raw.imm[0].value.u;
	if ((decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM) && decoded->raw.modrm.mod == 0 &&
	    decoded->raw.modrm.rm == 5) {
		instruction->relative_offset = decoded->raw.disp.offset;
		instruction->relative_size = 4;
		instruction->target = instruction->end + decoded->raw.disp.value;
		instruction->is_movable &= decoded->address_width == 64;
	}
}

bool x86_decode(const struct image *image, uint64_t address, struct instruction *instruction)
{
	ZydisDecodedInstruction decoded;
	ZydisDecoder decoder;
	size_t size;
	const uint8_t *bytes = image_at(image, address, &size);

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!bytes ||
	    !ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, size, &decoded)))
		return false;
	*instruction = (struct instruction){
		.bytes = bytes,
		.address = address,
		.end = address + decoded.length,
		.kind = classify(&decoded),
		.length = decoded.length,
		.modrm_offset = decoded.raw.modrm.offset,
		.is_movable = decoded.mnemonic != ZYDIS_MNEMONIC_CALL || is_movable_call(&decoded),
		.takes_address = decoded.mnemonic == ZYDIS_MNEMONIC_LEA,
	};
	find_target(&decoded, instruction);
	return true;
}

/* It goes by the bytes, since it does not know where instructions begin. */
bool arch_copies_stack_pointer(const uint8_t *code, size_t size)
{
	for (const uint8_t *at = code; size && at + 4 <= code + size; at++) {
		bool is_rsp_in_reg = (at[0] & 0xfc) == 0x48 && (at[2] >> 3 & 7) == REGISTER_RSP;
		bool is_rsp_in_rm = (at[0] & 0xf9) == 0x48 && (at[2] & 7) == REGISTER_RSP;

		if ((at[1] == 0x89 && is_rsp_in_reg) ||
		    (at[1] == 0x8b && is_rsp_in_rm && at[2] >= 0xc0) ||
		    (at[1] == 0x8d && is_rsp_in_rm && !is_rsp_in_reg && at[3] == 0x24))
			return true;
	}
	return false;
}
