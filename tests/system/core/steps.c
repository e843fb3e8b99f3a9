/*
 * usage: steps one|five
 *
 * Single-steps a child through one event, and prints how many instructions that took outside the
 * vDSO, whose share depends on the kernel.
 */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/rseq.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/programs/bench-tp.h"

#define TRIES 30
#define VDSO_SIZE 0x2000
#define SKIP 77

static const struct request request = {1, 2, 0.5, 3, "/api/v1/users"};

static __attribute__((noinline)) void one(void)
{
	lttng_ust_tracepoint(bench, one, 1);
}

static __attribute__((noinline)) void five(void)
{
	lttng_ust_tracepoint(bench, five, &request);
}

static void be_stepped(void (*volatile emit)(void))
{
	cpu_set_t here;

	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	if (sched_setaffinity(0, sizeof(here), &here) || ptrace(PTRACE_TRACEME, 0, 0, 0))
		_exit(SKIP);
	for (;;) {
		emit();
		__asm__ volatile("int3");
		emit();
	}
}

static struct user_regs_struct step(pid_t child)
{
	struct rseq *area = (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
	struct user_regs_struct registers;

	/* The kernel would restart the sequence at each step. Nothing else writes on that CPU. */
	if (ptrace(PTRACE_POKEDATA, child, &area->rseq_cs, 0) ||
	    ptrace(PTRACE_SINGLESTEP, child, 0, 0) || waitpid(child, NULL, 0) != child ||
	    ptrace(PTRACE_GETREGS, child, 0, &registers))
		exit(1);
	return registers;
}

static int count_steps(pid_t child, void (*emit)(void))
{
	struct user_regs_struct entry, now;
	int count = 0;

	do
		entry = step(child);
	while (entry.rip != (unsigned long)emit);
	for (now = entry; now.rsp <= entry.rsp && count < 1000; now = step(child))
		count += now.rip - getauxval(AT_SYSINFO_EHDR) >= VDSO_SIZE;
	return count;
}

int main(int argc, char **argv)
{
	void (*emit)(void) = !strcmp(argv[1], "one") ? one : five;
	int fewest = 1000, status;
	pid_t child;

	if (!__rseq_size)
		return SKIP;
	child = fork();
	if (!child)
		be_stepped(emit);
	/* A long pause between two steps makes the event take the longer header's path. */
	for (int i = 0; i < TRIES; i++) {
		int count;

		if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status))
			return SKIP;
		count = count_steps(child, emit);
		fewest = count < fewest ? count : fewest;
		ptrace(PTRACE_CONT, child, 0, 0);
	}
	kill(child, SIGKILL);
	printf("%d\n", fewest);
	return 0;
}
