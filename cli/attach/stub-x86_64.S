/*
 * The code that a borrowed thread runs: it starts the agent's thread, and goes back to what it was
 * doing. It needs nothing more from the recorder, which may therefore die at any moment.
 *
 * It is data here. It starts with every signal blocked, and the stack pointer at a struct frame.
 */
#include <asm/unistd.h>

#include "cli/attach/frame.h"

#define PRIVATE_ANONYMOUS_NOREPLACE 0x100022
#define VECTOR_STATE 0xe7 /* x87, SSE, AVX and AVX-512, which take less than a page */
#define EINTR 4

.macro call_kernel number
	mov	$\number, %eax
	syscall
.endm

	.section .rodata
	.globl	stub_start, stub_end
	.hidden	stub_start, stub_end
stub_start:
	mov	%rsp, %rbp
	mov	FRAME_ADDRESS(%rbp), %rbx
	mov	%rbx, %rdi
	mov	$FRAME_MAPPING, %esi
	mov	$3, %edx
	mov	$PRIVATE_ANONYMOUS_NOREPLACE, %r10d
	or	$-1, %r8
	xor	%r9d, %r9d
	call_kernel __NR_mmap
	cmp	%rax, %rbx
	jne	.Lresume
	mov	%rbp, %rsi
	mov	$MAILBOX_SIZE, %ecx
	rep movsb

	/* The thread's own stack may be small, and libc may use any vector register. */
	lea	FRAME_MAPPING - FRAME_PAGE(%rbx), %rsp
	mov	$VECTOR_STATE, %eax
	xor	%edx, %edx
	xsave64	(%rsp)
	call	*FRAME_ERRNO(%rbp)
	mov	%rax, %r12
	mov	(%rax), %r13d

	lea	FRAME_THREAD(%rbp), %rdi
	xor	%esi, %esi
	lea	.Lagent(%rip), %rdx
	mov	%rbx, %rcx
	call	*FRAME_CREATE(%rbp)
	test	%eax, %eax
	jz	1f
	mov	%eax, MAILBOX_THREAD_ERROR(%rbx)
	jmp	2f
1:	mov	FRAME_THREAD(%rbp), %rdi
	call	*FRAME_DETACH(%rbp)

2:	mov	%r13d, (%r12)
	mov	$VECTOR_STATE, %eax
	xor	%edx, %edx
	xrstor64 (%rsp)
	mov	%rbp, %rsp
	lea	FRAME_PAGE(%rbx), %rdi
	mov	$FRAME_MAPPING - FRAME_PAGE, %esi
	call_kernel __NR_munmap

.Lresume:
	/* An event loop must wake for a signal that came meanwhile. This runs its handler. */
	cmpb	$0, FRAME_YIELDS(%rbp)
	je	3f
	xor	%edi, %edi
	xor	%esi, %esi
	lea	FRAME_NO_TIME(%rbp), %rdx
	lea	FRAME_MASK(%rbp), %r10
	mov	$8, %r8d
	call_kernel __NR_ppoll
	cmp	$-EINTR, %rax
	jne	3f
	mov	%rax, FRAME_RAX(%rbp)
	addq	$2, FRAME_RIP(%rbp)

3:	mov	$2, %edi /* SIG_SETMASK */
	lea	FRAME_MASK(%rbp), %rsi
	xor	%edx, %edx
	mov	$8, %r10d
	call_kernel __NR_rt_sigprocmask
	lea	FRAME_REGISTERS(%rbp), %rsp
.irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rbx, rdx, rcx, rax
	pop	%\register
.endr
	popfq
	ret	$FRAME_RED_ZONE

/* The new thread. Its argument is the mailbox. */
.Lagent:
	push	%rbx
	mov	%rdi, %rbx
	mov	$15, %edi /* PR_SET_NAME */
	lea	MAILBOX_NAME(%rbx), %rsi
	call_kernel __NR_prctl
	/* The loader's descriptors stay out of the program's table. */
	mov	$3, %edi
	or	$-1, %esi
	mov	$2, %edx /* CLOSE_RANGE_UNSHARE */
	call_kernel __NR_close_range

	lea	MAILBOX_LIBRARY(%rbx), %rdi
	mov	$2, %esi /* RTLD_NOW */
	call	*MAILBOX_DLOPEN(%rbx)
	test	%rax, %rax
	jz	4f
	mov	%rax, %rdi
	lea	MAILBOX_ENTRY(%rbx), %rsi
	call	*MAILBOX_DLSYM(%rbx)
	test	%rax, %rax
	jz	4f
	mov	%rbx, %rdi
	call	*%rax
	jmp	5f
4:	call	*MAILBOX_DLERROR(%rbx)
5:	test	%rax, %rax
	jz	6f
	/* The recorder has a second to read what went wrong. */
	mov	%rax, MAILBOX_PROBLEM(%rbx)
	xor	%edi, %edi
	xor	%esi, %esi
	mov	$1000, %edx
	call_kernel __NR_poll
6:	mov	%rbx, %rdi
	mov	$FRAME_PAGE, %esi
	call_kernel __NR_munmap
	pop	%rbx
	ret
stub_end:

	.section .note.GNU-stack, "", @progbits
