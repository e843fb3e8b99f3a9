/* Functions of awkward shapes. Each takes a count in %rdi. Nothing pads them unless it says so. */
#include <sys/sdt.h>

.macro function name
	.globl \name
	.type \name, @function
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size \name, . - \name
.endm

/* Keeps other padding out of a short jump's reach. */
.macro wall name
function \name
	.fill 140, 1, 0xf8 /* clc */
	ret
end \name
.endm

	.data
	.globl shape_table
shape_table:
	.quad 41, helper
	.text

function helper
	lea 100(%rdi), %rax
	ret
end helper

function rip_relative
	cmpb $41, shape_table(%rip)
	sete %al
	movzbl %al, %eax
	add %rdi, %rax
	ret
end rip_relative

function early_branch
	test %edi, %edi
	jz 1f
	mov $7, %eax
	ret
1:	mov $9, %eax
	ret
end early_branch

function early_jrcxz
	mov %edi, %ecx
	jrcxz 1f
	mov $7, %eax
	ret
1:	mov $9, %eax
	ret
end early_jrcxz

function early_call
	call helper
	inc %rax
	ret
end early_call

function early_indirect_call
	call *shape_table + 8(%rip)
	inc %rax
	ret
end early_indirect_call

function with_endbr
	endbr64
	lea 5(%rdi), %eax
	inc %eax
	ret
end with_endbr

function short_padded
	mov %edi, %eax
	ret
end short_padded
	.fill 12, 1, 0x90

function short_unpadded
	mov %edi, %eax
	ret
end short_unpadded

function loops_into_start
	xor %eax, %eax
1:	add %edi, %eax
	dec %edi
	jg 1b
	ret
end loops_into_start

function loops_to_start
	dec %rdi
	jg loops_to_start
	mov %rdi, %rax
	ret
end loops_to_start

function entered_midway
	mov %rdi, %rax
.Lmidway:
	add $1000, %rax
	ret
end entered_midway
	.fill 12, 1, 0x90

wall wall_1

function enters_midway
	mov $5, %eax
	{disp32} jmp .Lmidway
end enters_midway

/* A jump table leads to its third byte. */
function table_into_start
	xor %eax, %eax
.Lagain:
	inc %eax
	dec %edi
	setle %cl
	movzbl %cl, %ecx
	lea .Ltable(%rip), %rdx
	movslq (%rdx, %rcx, 4), %rcx
	add %rdx, %rcx
	jmp *%rcx
.Ldone:
	ret
end table_into_start
	.section .rodata
	.balign 4
.Ltable:
	.long .Lagain - .Ltable, .Ldone - .Ltable
	.text

/* It runs on through the padding, which therefore is not free. */
function falls_through
	add $1000000, %rdi
end falls_through
	.fill 8, 1, 0x90

function fallen_into
	mov %edi, %eax
	ret
end fallen_into

/* It calls itself last, with its frame gone: each round is a call. */
function calls_itself_last
	push %rbx
	mov %rdi, %rbx
	call helper
	lea -1(%rbx), %rdi
	pop %rbx
	test %rdi, %rdi
	jns calls_itself_last
	ret
end calls_itself_last

function sdt_shapes
	STAP_PROBE1(shape, at_entry, -8@%rdi)
	STAP_PROBE1(shape, adjacent, -8@%rdi)
	mov $1, %eax
	test $1, %edi
	STAP_PROBE(shape, before_branch)
	jz 1f
	add $10, %eax
	STAP_PROBE(shape, before_join)
1:	add $100000, %eax
	STAP_PROBE(shape, before_return)
	ret
end sdt_shapes
	.fill 10, 1, 0x90

wall wall_2

/* One byte, and what follows would send a jump into the program itself. */
function cramped
	ret
end cramped

function after_cramped
	add %al, (%rax)
	add %al, (%rax)
	ret
end after_cramped

wall wall_3

/* It loops to its start, and calls, so it cannot be copied either. */
function uncountable
	call helper
	dec %rdi
	jg uncountable
	ret
end uncountable

	.section .note.GNU-stack, "", @progbits
