/* Included by liblttng-ust/process/vfork.S. */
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
