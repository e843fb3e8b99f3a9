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
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/bench/programs/bench-tp.h"
#include "tests/support/stepper.h"
#ifndef PEER
#include <lttng/marker.h>
#endif

#define PATIENCE_S 30
#define MAX_STEPS 2000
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
		stop_for_parent();
		emit();
	}
}

static struct cost measure(pid_t child, void (*emit)(void))
{
	struct cost cost = {0};
	registers now;
	uint64_t end;

	CHECK(run_to(child, (uintptr_t)emit));
	now = get_registers(child);
	for (end = return_address(child, &now); PC(now) != end && cost.instructions < MAX_STEPS;
	     now = step(child)) {
		if (is_in_vdso(PC(now)))
			continue;
		cost.instructions++;
		cost.stalls += stalls(child, PC(now));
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
	for (const time_t start = time(NULL);
	     time(NULL) - start < PATIENCE_S && least.instructions > strtol(argv[2], NULL, 10);) {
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
