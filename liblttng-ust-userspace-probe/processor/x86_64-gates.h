/* What gates.S and the C code must agree on. */
#ifndef PROBE_PROCESSOR_X86_64_GATES_H
#define PROBE_PROCESSOR_X86_64_GATES_H

#define RED_ZONE 128
#define REGISTERS_GENERAL 256 /* offsets in struct arch_registers */
#define REGISTERS_SIZE 400
#define STUB_SIZE 16
#define STUB_COUNT 65536
#define SLOT_SIZE 32 /* of struct return_slot */
#define SLOT_ORIGIN 24
#define POINT_ADDRESS 16       /* in struct point */
#define POINT_BEFORE_RETURN 14 /* where a trampoline holds its point, from the end of its call */

/* The kernel clears the vector registers for a signal handler, so this never shows in one. */
#define SHELTER_MARK 0x7e1d5a11c0de9b37

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum x86_register {
	X86_RAX,
	X86_RCX,
	X86_RDX,
	X86_RBX,
	X86_RSP,
	X86_RBP,
	X86_RSI,
	X86_RDI,
	X86_R8,
	X86_R9,
};

/* Trampolines call these with the point in %rcx, which they pushed below the red zone. */
void x86_entry_gate(void);
void x86_sdt_gate(void);

extern __attribute__((visibility("hidden"))) const uint8_t x86_return_stubs[];

/* What arch_call_sheltered() saves. A mask of 0 means that the processor has only FXSAVE. */
extern uint32_t x86_state_mask;
extern uint64_t x86_state_size;

extern bool x86_has_transactions;

/* When false, the gates save the whole state around every handler. */
extern bool x86_gates_suffice;

/* True when these functions, and those that they call directly, change only what a gate saves. */
bool x86_audit(const void *const *functions, size_t count);

void x86_gates_init(void);
#endif

#endif
