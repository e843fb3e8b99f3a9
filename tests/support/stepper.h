/* Running a child one instruction at a time, also through a restartable sequence. */
#ifndef TESTS_SUPPORT_STEPPER_H
#define TESTS_SUPPORT_STEPPER_H

#include <elf.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "tests/support/check.h"

#define VDSO_SIZE 0x2000

typedef struct user_regs_struct registers;

/* A child of fork() has its own at the same address. */
static inline struct rseq *rseq_area(void)
{
	return (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
}

static inline bool is_in_vdso(uint64_t address)
{
	return address - getauxval(AT_SYSINFO_EHDR) < VDSO_SIZE;
}

static inline uint64_t peek(pid_t child, uint64_t address)
{
	return ptrace(PTRACE_PEEKDATA, child, address, 0);
}

static inline void poke(pid_t child, uint64_t address, uint64_t word)
{
	CHECK(!ptrace(PTRACE_POKEDATA, child, address, word));
}

static inline registers get_registers(pid_t child)
{
	registers now;

	CHECK(!ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &(struct iovec){&now, sizeof(now)}));
	return now;
}

static inline void set_registers(pid_t child, registers now)
{
	CHECK(!ptrace(PTRACE_SETREGSET, child, NT_PRSTATUS, &(struct iovec){&now, sizeof(now)}));
}

/* Resumes the child by `request`, and waits for its next stop. */
static inline void resume(pid_t child, enum __ptrace_request request, long signal)
{
	int status;

	CHECK(!ptrace(request, child, 0, signal));
	CHECK(waitpid(child, &status, 0) == child && WIFSTOPPED(status));
}

/* False if the child stopped somewhere else. */
static inline bool run_to(pid_t child, uint64_t address);

/*
 * A processor's header defines:
 *
 *   PC(registers), CONTEXT_PC(ucontext)   the next instruction
 *   BREAKPOINT, BREAKPOINT_MASK           one that traps, in the low bits of a word
 *   return_address(child, registers)      at a function's first instruction
 *   note_stop()                           called in the child, before it stops itself
 *   advance(child)                        executes one instruction, or more inside the vDSO
 *   stalls(child, address)                whether one is atomic, fences or calls the kernel
 */
#ifdef __aarch64__
#include "tests/support/stepper-aarch64.h"
#else
#include "tests/support/stepper-x86_64.h"
#endif

static inline bool run_to(pid_t child, uint64_t address)
{
	const uint64_t code = peek(child, address);
	registers now;

	poke(child, address, (code & ~BREAKPOINT_MASK) | BREAKPOINT);
	resume(child, PTRACE_CONT, 0);
	poke(child, address, code);
	now = get_registers(child);
	if (PC(now) - address > 1)
		return false;
	PC(now) = address;
	set_registers(child, now);
	return true;
}

/* In the child. */
static inline void stop_for_parent(void)
{
	note_stop();
	syscall(SYS_kill, getpid(), SIGTRAP);
}

/* The kernel would restart a sequence at each step. No one else may write on the child's CPU. */
static inline registers step(pid_t child)
{
	poke(child, (uintptr_t)&rseq_area()->rseq_cs, 0);
	advance(child);
	return get_registers(child);
}

#endif
