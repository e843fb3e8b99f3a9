/* Functions in whose first five bytes a thread can be made to wait. */
	.text

/* long paused_load(const long *): the second instruction faults on a closed page. */
	.globl paused_load
	.type paused_load, @function
	.balign 16
paused_load:
	xor %eax, %eax
	add (%rdi), %rax
	inc %rax
	ret
	.size paused_load, . - paused_load

/* The same behind a one-byte instruction. */
	.globl paused_push
	.type paused_push, @function
	.balign 16
paused_push:
	push %rbx
	mov (%rdi), %rbx
	lea 1(%rbx), %rax
	pop %rbx
	ret
	.size paused_push, . - paused_push

/* Its one first instruction lies across two words. */
	.globl straddling
	.type straddling, @function
	.balign 16
	.fill 6, 1, 0xcc
straddling:
	mov $1, %eax
	add (%rdi), %rax
	ret
	.size straddling, . - straddling
	.balign 16

	.section .note.GNU-stack, "", @progbits
