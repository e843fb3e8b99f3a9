/* Included by liblttng-ust/process/vfork.S. */
#include <cet.h>

	.text
	.globl vfork, own_vfork
	.hidden own_vfork
	.type vfork, @function
vfork:
own_vfork:
	.cfi_startproc
	_CET_ENDBR
	sub $8, %rsp
	.cfi_adjust_cfa_offset 8
	call lttng_ust_shared_vm_begin@PLT
	add $8, %rsp
	.cfi_adjust_cfa_offset -8
	pop %rdi
	.cfi_adjust_cfa_offset -8
	.cfi_register %rip, %rdi
	mov $SYS_vfork, %eax
	syscall
	test %rax, %rax
	jnz 1f
	/* The child leaves the shadow stack as it is, for its parent to return by. */
	notrack jmp *%rdi
1:	push %rdi
	.cfi_adjust_cfa_offset 8
	.cfi_offset %rip, -8
	mov %rax, %rdi
	jmp vfork_finish
	.cfi_endproc
	.size vfork, . - vfork
