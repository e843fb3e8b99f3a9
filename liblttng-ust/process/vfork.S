/*
 * vfork(), inside lttng_ust_shared_vm_begin() and _end(). It cannot be C: the child returns first
 * and overwrites the stack, so the return address must wait in a register.
 */
#include <sys/syscall.h>

#if defined(__x86_64__)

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

#elif defined(__aarch64__)

	.text
	.globl vfork, own_vfork
	.hidden own_vfork
	.type vfork, %function
vfork:
own_vfork:
	.cfi_startproc
	stp x29, x30, [sp, -16]!
	.cfi_adjust_cfa_offset 16
	.cfi_offset x30, -8
	bl lttng_ust_shared_vm_begin
	ldp x29, x30, [sp], 16
	.cfi_adjust_cfa_offset -16
	.cfi_restore x30
	mov x0, 0x4111 /* CLONE_VFORK | CLONE_VM | SIGCHLD */
	mov x1, sp
	mov x8, SYS_clone
	svc 0
	cbz x0, 1f
	b vfork_finish
1:	ret
	.cfi_endproc
	.size vfork, . - vfork

#endif

	.section .note.GNU-stack, "", %progbits
