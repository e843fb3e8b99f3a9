/*
 * The passages between the program's code and ours.
 *
 * A gate saves the flags, the general registers, %xmm0 and %xmm1: all that a hit's path changes,
 * as audit.c checks. Whatever may call out goes through arch_call_sheltered().
 */
#include "liblttng-ust-userspace-probe/processor/x86_64-gates.h"

#define GENERAL(number) (REGISTERS_GENERAL + 8 * (number))(%rsp)
#define FLAGS REGISTERS_SIZE(%rsp)

/* Bytes from a gate's frame pointer to the program's stack pointer. */
#define GATE_DEPTH (24 + RED_ZONE)

/* For unwind rules that are expressions. */
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_expression 0x10
#define DW_CFA_val_expression 0x16
#define RSP 0x77, 0
#define RIP 0x80, 0
#define NUMBER(n) (0x30 + (n))
#define AND 0x1a
#define PLUS 0x22
#define ADD(n) 0x23, (n)
#define SHIFT_LEFT 0x24
#define AT_LEAST 0x2a
#define LOAD 0x06
#define SHIFT_RIGHT 0x25
#define SUBTRACT(n) 0x08, (n), 0x1c

.macro function name
	.globl \name
	.hidden \name
	.type \name, @function
	.balign 16
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size \name, . - \name
.endm

/* Builds a struct arch_registers at %rsp, but for %rcx, %rsp and the registers that C keeps. */
.macro save
	and $-16, %rsp
	sub $REGISTERS_SIZE + 16, %rsp
	mov %rdx, GENERAL(2)
	mov %rsi, GENERAL(6)
	mov %rdi, GENERAL(7)
	.irp n, 8, 9, 10, 11
	mov %r\n, GENERAL(\n)
	.endr
	.irp n, 0, 1, 15 /* the last for arch_is_sheltered() */
	movaps %xmm\n, 16 * \n(%rsp)
	.endr
	mov %rax, FLAGS
	mov -8(%rbp), %rax
	mov %rax, GENERAL(0)
.endm

.macro restore
	.irp n, 0, 1
	movaps 16 * \n(%rsp), %xmm\n
	.endr
	.irp n, 8, 9, 10, 11
	mov GENERAL(\n), %r\n
	.endr
	mov GENERAL(7), %rdi
	mov GENERAL(6), %rsi
	mov GENERAL(2), %rdx
	mov FLAGS, %rax
	add $127, %al /* sets the overflow flag if seto did */
	sahf
	mov GENERAL(0), %rax
	leave
.endm

/* `depth` is the distance from the pushed %rbp to the frame that the unwinder goes on with. */
.macro open_frame depth
	push %rbp
	.cfi_def_cfa_offset \depth
	.cfi_offset %rbp, -(\depth)
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	push %rax
	lahf /* far cheaper than pushf and popf */
	seto %al
	save
.endm

.macro close_frame depth
	.cfi_remember_state
	restore
	.cfi_def_cfa %rsp, \depth - 8
	.cfi_restore %rbp
.endm

.macro call_handler handler
	cmpb $0, x86_gates_suffice(%rip)
	je 8f
	call \handler
9:
.endm

/* The rest of call_handler, out of the way. */
.macro finish_gate handler
	ret
	.cfi_restore_state
8:	lea \handler(%rip), %r11
	call call_cautiously
	jmp 9b
.endm

.macro call_with_point handler
	mov 16(%rbp), %rax
	mov %rax, GENERAL(1)
	lea GATE_DEPTH(%rbp), %rax
	mov %rax, GENERAL(4)
	mov %rcx, %rdi
	mov %rsp, %rsi
	call_handler \handler
.endm

	.text

/* To an unwinder, this is the probed function at its first instruction. */
function x86_entry_gate
	.cfi_def_cfa_offset GATE_DEPTH
	open_frame (GATE_DEPTH+8)
	call_with_point hit_entry
	movzbl %al, %ecx
	close_frame (GATE_DEPTH+8)
	finish_gate hit_entry
end x86_entry_gate

/*
 * In the middle of a function any register may be an operand, and the direction flag be set.
 *
 * To an unwinder, this is a signal that came at the site. The point, and so the site, is found in
 * the trampoline's code before its call.
 */
function x86_sdt_gate
	.cfi_signal_frame
	.cfi_def_cfa_offset GATE_DEPTH - 8
	.cfi_escape DW_CFA_expression, 16, 10, SUBTRACT(GATE_DEPTH - 8), LOAD, \
		SUBTRACT(POINT_BEFORE_RETURN), LOAD, ADD(POINT_ADDRESS)
	open_frame GATE_DEPTH
	mov %rbx, GENERAL(3)
	mov (%rbp), %rax
	mov %rax, GENERAL(5)
	.irp n, 12, 13, 14, 15
	mov %r\n, GENERAL(\n)
	.endr
	pushf
	pop %rax
	mov %rax, 8 + FLAGS
	cld
	call_with_point hit_sdt
	testb $4, 9 + FLAGS
	jz 1f
	std
1:	close_frame GATE_DEPTH
	finish_gate hit_sdt
end x86_sdt_gate

/* Called by a stub. It puts the true return address where the stub's `ret` will find it. */
function x86_return_gate
	.cfi_def_cfa_offset 0
	.cfi_offset %rip, 0
	push (%rsp)
	.cfi_def_cfa_offset 8
	.cfi_offset %rip, -8
	open_frame 16
	mov %rcx, GENERAL(1)
	lea 16(%rbp), %rax
	mov %rax, GENERAL(4)
	mov 8(%rbp), %rax
	movslq -9(%rax), %rdi /* the stub's first instruction knows its slot */
	lea -5(%rax, %rdi), %rdi
	mov %rsp, %rsi
	call_handler hit_return
	mov %rax, 16(%rbp)
	mov GENERAL(1), %rcx
	close_frame 16
	finish_gate hit_return
end x86_return_gate

/*
 * Stub N calls the function in place of the caller that return_slots[N] names. Calls and returns
 * stay paired, so the processor predicts them all.
 *
 * One unwind rule serves every stub:
 *   the caller's %rsp  is %rsp, plus 8 at the final `ret`;
 *   the frame address  is 4 more, since unwinders tell frames apart by it;
 *   the return address is the `origin` of the slot that the stub's first instruction refers to.
 */
#define STUB RIP, 0x09, 0xf0, AND /* rounded down to 16 */
#define DISTANCE STUB, LOAD, NUMBER(16), SHIFT_LEFT, NUMBER(16), SHIFT_RIGHT, NUMBER(16), SHIFT_RIGHT
#define CALLER_RSP RSP, RIP, NUMBER(15), AND, NUMBER(11), AT_LEAST, NUMBER(3), SHIFT_LEFT, PLUS

function x86_return_area
	.cfi_escape DW_CFA_def_cfa_expression, 13, CALLER_RSP, ADD(4)
	.cfi_escape DW_CFA_val_expression, 7, 11, CALLER_RSP
	.cfi_escape DW_CFA_expression, 16, 20, STUB, DISTANCE, PLUS, ADD(6 + SLOT_ORIGIN)
	.fill STUB_SIZE, 1, 0xcc /* unwinders look up the byte before a return address */
	.globl x86_return_stubs
	.hidden x86_return_stubs
x86_return_stubs:
	.set .Lslot, 0
	.rept STUB_COUNT
	call *return_slots + .Lslot(%rip)
	call x86_return_gate
	ret
	.fill 4, 1, 0xcc
	.set .Lslot, .Lslot + SLOT_SIZE
	.endr
end x86_return_area

function arch_complete_registers
	cmpb $0, x86_gates_suffice(%rip)
	je 1f
store_vectors:
	.irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
	movaps %xmm\n, 16 * \n(%rdi)
	.endr
1:	ret
end arch_complete_registers

/* Calls the handler in %r11, for a path that changes more than a gate saves. */
function call_cautiously
	xchg %rdi, %rsi
	call store_vectors
	xchg %rdi, %rsi
	jmp call_saving_all
end call_cautiously

function arch_call_sheltered
	mov %rdi, %r11
	mov %rsi, %rdi
call_saving_all: /* calls %r11 with %rdi and %rsi, and returns its result */
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub x86_state_size(%rip), %rsp
	and $-64, %rsp
	xor %edx, %edx
	mov x86_state_mask(%rip), %eax
	test %eax, %eax
	jz 1f
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	mov %rdx, 512 + 8 * \n(%rsp) /* XSAVE does not write all of its header */
	.endr
	xsave64 (%rsp)
	jmp 2f
1:	fxsave64 (%rsp)
2:	emms
	ldmxcsr .Ldefault_mxcsr(%rip)
	movq .Lshelter_mark(%rip), %xmm15
	call *%r11
	mov %rax, %r11
	xor %edx, %edx
	mov x86_state_mask(%rip), %eax
	test %eax, %eax
	jz 3f
	xrstor64 (%rsp)
	jmp 4f
3:	fxrstor64 (%rsp)
4:	mov %r11, %rax
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
end arch_call_sheltered

function arch_call_on_stack
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	mov %rdx, %rsp
	xchg %rdi, %rsi
	call *%rsi
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
end arch_call_on_stack

	.section .rodata
	.balign 8
.Lshelter_mark:
	.quad SHELTER_MARK
.Ldefault_mxcsr:
	.long 0x1f80

	.section .note.GNU-stack, "", @progbits
