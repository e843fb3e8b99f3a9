/*
 * usage: steps KIND ENOUGH
 *
 * Single-steps a child through one event. Prints how many instructions that took outside the vDSO,
 * whose share depends on the kernel, and how many of them stall: those that lock the bus, fence or
 * call the kernel. A long pause between two steps sends an event down the slow path, so it tries
 * until one takes no more than ENOUGH.
 */
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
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
#ifndef PEER
#include <lttng/marker.h>
#endif

#define TRIES 200
#define MAX_STEPS 2000
#define VDSO_SIZE 0x2000
#define SKIP 77

struct cost {
	int instructions;
	int stalls;
};

static const struct request request = {1, 2, 0.5, 3, "/api/v1/users"};

long work(long value);

__attribute__((weak)) long work(long value)
{
	volatile long local = value;

	return local * 3 + 1;
}

#define KIND(name, statement) \
	static __attribute__((noinline)) void name(void) \
	{ \
		statement; \
		__asm__ volatile(""); /* no tail call */ \
	}

KIND(one, lttng_ust_tracepoint(bench, one, 1))
KIND(five, lttng_ust_tracepoint(bench, five, &request))
KIND(late, lttng_ust_tracepoint(bench, late, &request))
KIND(call, work(1))
#ifndef PEER
KIND(marker, lttng_ust_marker(bench, marker, "id %d ratio %f path %s", 1, 0.5, request.path))
#endif

static const struct kind {
	const char *name;
	void (*emit)(void);
} kinds[] = {
	{"one", one},       {"five", five}, {"late", late}, {"call", call},
#ifndef PEER
	{"marker", marker},
#endif
};

static void be_stepped(void (*volatile emit)(void))
{
	if (ptrace(PTRACE_TRACEME, 0, 0, 0))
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

static bool stalls(pid_t child, unsigned long address)
{
	const long word = ptrace(PTRACE_PEEKTEXT, child, address, 0);
	unsigned char code[sizeof(word) + 3] = {0};
	const unsigned char *op = memcpy(code, &word, sizeof(word));

	for (; *op && (strchr("\x2e\x3e\x64\x65\x66\x67\xf0\xf2\xf3", *op) || *op >> 4 == 4);
	     op++) {
		if (*op == 0xf0) /* lock */
			return true;
	}
	if (op[0] == 0x86 || op[0] == 0x87) /* xchg with memory needs no prefix */
		return op[1] < 0xc0;
	return op[0] == 0x0f && (op[1] == 0x05 /* syscall */ || (op[1] == 0xae && op[2] == 0xf0));
}

static struct cost measure(pid_t child, void (*emit)(void))
{
	struct user_regs_struct entry, now;
	struct cost cost = {0};

	do
		entry = step(child);
	while (entry.rip != (unsigned long)emit);
	for (now = entry; now.rsp <= entry.rsp && cost.instructions < MAX_STEPS;
	     now = step(child)) {
		if (now.rip - getauxval(AT_SYSINFO_EHDR) < VDSO_SIZE)
			continue;
		cost.instructions++;
		cost.stalls += stalls(child, now.rip);
	}
	return cost;
}

int main(int argc, char **argv)
{
	struct cost least = {INT_MAX, 0};
	const struct kind *kind = kinds;
	cpu_set_t here;
	pid_t child;

	while (strcmp(kind->name, argv[1]) != 0)
		kind++;
	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	if (!__rseq_size || sched_setaffinity(0, sizeof(here), &here))
		return SKIP;
	child = fork();
	if (!child)
		be_stepped(kind->emit);
	for (int i = 0; i < TRIES && least.instructions > strtol(argv[2], NULL, 10); i++) {
		struct cost cost;
		int status;

		if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status))
			return SKIP;
		cost = measure(child, kind->emit);
		least = cost.instructions < least.instructions ? cost : least;
		ptrace(PTRACE_CONT, child, 0, 0);
	}
	kill(child, SIGKILL);
	printf("%d %d\n", least.instructions, least.stalls);
	return 0;
}
