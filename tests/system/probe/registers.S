/*
 * void exercise(const struct state *before, struct state *after, long level)
 *
 * Loads every register, passes a function and an SDT site that change none, and stores them all.
 * `level` is 0 for SSE, 1 for AVX, 2 for AVX-512.
 */
#include <sys/sdt.h>

#define GENERAL 2048
#define MASKS (GENERAL + 128)
#define X87 (MASKS + 64)
#define RED_ZONE (X87 + 64)
#define FLAGS (RED_ZONE + 128)
#define MXCSR (FLAGS + 8)
#define LOW 0, 1, 2, 3, 4, 5, 6, 7
#define MIDDLE 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define NAMES rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15, rax

.macro move to_registers, operation, register, offset
	.if \to_registers
	\operation \offset(%rax), %\register
	.else
	\operation %\register, \offset(%rax)
	.endif
.endm

.macro move_vectors in
	cmpq $1, level(%rip)
	je 1f
	ja 2f
	.irp n, LOW, MIDDLE
	move \in, movups, xmm\n, 64*\n
	.endr
	jmp 3f
1:	.irp n, LOW, MIDDLE
	move \in, vmovups, ymm\n, 64*\n
	.endr
	jmp 3f
2:	.irp n, LOW, MIDDLE, HIGH
	move \in, vmovups, zmm\n, 64*\n
	.endr
	.irp n, LOW
	move \in, kmovw, k\n, MASKS+8*\n
	.endr
3:
.endm

.macro move_general in, names:vararg
	.set .Loffset, GENERAL
	.irp name, \names
	move \in, mov, \name, .Loffset
	.set .Loffset, .Loffset + 8
	.endr
.endm

	.lcomm level, 8
	.lcomm after, 8
	.lcomm spare, 8
	.text

	.globl untouched
	.type untouched, @function
untouched:
	lea 0x1000(%rax), %rax
	lea -0x1000(%rax), %rax
	ret
	.size untouched, . - untouched

	.globl exercise
	.type exercise, @function
exercise:
	.irp name, rbx, rbp, r12, r13, r14, r15
	push %\name
	.endr
	mov %rdx, level(%rip)
	mov %rsi, after(%rip)
	mov %rdi, %rax
	move_vectors 1
	.irp n, LOW
	fildq X87 + 8 * \n(%rax)
	.endr
	ldmxcsr MXCSR(%rax)
	pushq FLAGS(%rax)
	popf
	mov %rax, spare(%rip)
	move_general 1, NAMES
	call untouched

	/* Fills the red zone, and sets the direction flag, which no call may see. */
	xchg %rax, spare(%rip)
	.irp n, LOW, MIDDLE
	xchg %rcx, RED_ZONE + 8 * \n(%rax)
	mov %rcx, -128 + 8 * \n(%rsp)
	xchg %rcx, RED_ZONE + 8 * \n(%rax)
	.endr
	mov spare(%rip), %rax
	std
	STAP_PROBE1(state, inside, 8@%rdi)
	mov %rax, spare(%rip)

	mov after(%rip), %rax
	move_general 0, NAMES
	mov spare(%rip), %rcx
	mov %rcx, GENERAL + 8 * 14(%rax)
	.irp n, LOW, MIDDLE
	mov -128 + 8 * \n(%rsp), %rcx
	mov %rcx, RED_ZONE + 8 * \n(%rax)
	.endr
	pushf
	popq FLAGS(%rax)
	cld
	stmxcsr MXCSR(%rax)
	.irp n, 7, 6, 5, 4, 3, 2, 1, 0
	fistpq X87 + 8 * \n(%rax)
	.endr
	move_vectors 0
	.irp name, r15, r14, r13, r12, rbp, rbx
	pop %\name
	.endr
	ret
	.size exercise, . - exercise

	.section .note.GNU-stack, "", @progbits
