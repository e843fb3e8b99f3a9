/*
 * Reads the machine code of a hit's path, to learn whether the gates save enough for it.
 *
 * No compiler option can promise that across two libraries, and saving every vector register
 * would cost a fifth of a hit. Indirect calls are taken to keep the promise of
 * lttng_ust_stage_try_commit(): they reach that function or the vDSO.
 */
#include <Zydis/Zydis.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

#define MAX_BLOCKS 512

struct walk {
	const uint8_t *blocks[MAX_BLOCKS];
	size_t count;
};

static bool is_known(const struct walk *walk, const uint8_t *code)
{
	for (size_t i = 0; i < walk->count; i++) {
		if (walk->blocks[i] == code)
			return true;
	}
	return false;
}

/* The two exceptions look after the registers themselves. */
static bool add_block(struct walk *walk, const uint8_t *code)
{
	if (code == (const uint8_t *)arch_call_sheltered ||
	    code == (const uint8_t *)arch_complete_registers || is_known(walk, code))
		return true;
	if (walk->count == MAX_BLOCKS)
		return false;
	walk->blocks[walk->count++] = code;
	return true;
}

static bool is_saved(const ZydisDecodedInstruction *instruction, ZydisRegister name)
{
	switch (ZydisRegisterGetClass(name)) {
	case ZYDIS_REGCLASS_GPR8:
	case ZYDIS_REGCLASS_GPR16:
	case ZYDIS_REGCLASS_GPR32:
	case ZYDIS_REGCLASS_GPR64:
	case ZYDIS_REGCLASS_FLAGS:
	case ZYDIS_REGCLASS_IP:
		return true;
	default:
		/* Any other encoding clears the register's upper part. */
		return (name == ZYDIS_REGISTER_XMM0 || name == ZYDIS_REGISTER_XMM1) &&
		       instruction->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
	}
}

static bool is_modest(const ZydisDecodedInstruction *instruction,
		      const ZydisDecodedOperand *operands)
{
	for (unsigned i = 0; i < instruction->operand_count; i++) {
		if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
		    !is_saved(instruction, operands[i].reg.value))
			return false;
	}
	return instruction->mnemonic != ZYDIS_MNEMONIC_VZEROUPPER &&
	       instruction->mnemonic != ZYDIS_MNEMONIC_VZEROALL;
}

/* Compilers put a call to it last in a function, with the next one right behind. */
extern void __stack_chk_fail(void);

static bool calls_stack_check(const ZydisDecodedInstruction *instruction,
			      const ZydisDecodedOperand *operand, const uint8_t *end)
{
	return instruction->mnemonic == ZYDIS_MNEMONIC_CALL &&
	       operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       operand->mem.base == ZYDIS_REGISTER_RIP &&
	       *(void (*const *)(void))(end + operand->mem.disp.value) == __stack_chk_fail;
}

static bool audit_block(struct walk *walk, const uint8_t *code)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	do {
		if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code,
							 ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction,
							 operands)) ||
		    !is_modest(&instruction, operands))
			return false;
		code += instruction.length;
		if (instruction.raw.imm[0].is_relative &&
		    !add_block(walk, code + instruction.raw.imm[0].value.s))
			return false;
		if (instruction.mnemonic == ZYDIS_MNEMONIC_JMP)
			return instruction.raw.imm[0].is_relative;
	} while (instruction.mnemonic != ZYDIS_MNEMONIC_RET &&
		 !calls_stack_check(&instruction, operands, code) && !is_known(walk, code));
	return true;
}

bool x86_audit(const void *const *functions, size_t count)
{
	struct walk walk = {.count = 0};

	for (size_t i = 0; i < count; i++)
		add_block(&walk, functions[i]);
	for (size_t i = 0; i < walk.count; i++) {
		if (!audit_block(&walk, walk.blocks[i]))
			return false;
	}
	return true;
}
