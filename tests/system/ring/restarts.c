/*
 * usage: restarts word|bytes|planned
 *
 * Has the kernel restart that sequence at each of its instructions in turn, with a signal whose
 * handler writes to the same ring. It ends once an attempt has gone through to the commit, and
 * prints the number of events and of restarts. The handler's events have the negative numbers.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "restarts-tp.h"

#include <sched.h>
#include <sys/mman.h>

#include "tests/support/stepper.h"

#define MAX_ROUNDS 2000
#define MAX_SEQUENCE_SIZE 512
#define SKIP 77

static volatile struct {
	int event_count;
	int handler_count;
	uint64_t interrupted_pc;
} * shared;

static bool is_word;

/* Returns the last sequence that the event began, unless the kernel has forgotten it since. */
static const struct rseq_cs *emit(void)
{
	const int n = shared->event_count++;

	if (is_word)
		lttng_ust_tracepoint(restarts, word, n);
	else
		lttng_ust_tracepoint(restarts, bytes, n, "more than one round of the copying loop");
	return (const struct rseq_cs *)(uintptr_t) * (volatile __u64 *)&rseq_area()->rseq_cs;
}

static void intrude(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)info;
	shared->interrupted_pc = CONTEXT_PC((const ucontext_t *)context);
	lttng_ust_tracepoint(restarts, bytes, -++shared->handler_count, "handler");
}

/* The inline sequence is the one that many events in a row end with. */
static const struct rseq_cs *find_inline(void)
{
	const struct rseq_cs *last = NULL;

	for (int run = 0; run < 16;) {
		const struct rseq_cs *next = emit();

		run = next && next == last ? run + 1 : 0;
		last = next;
		CHECK(shared->event_count < 10000);
	}
	return last;
}

/* A pause too long for a short header sends an event on to the planned one. */
static const struct rseq_cs *find_planned(const struct rseq_cs *first)
{
	const struct rseq_cs *next;

	while (!(next = emit()) || next == first) {
		usleep(40000);
		CHECK(shared->event_count < 10000);
	}
	return next;
}

static bool is_inside(const struct rseq_cs *sequence, uint64_t pc)
{
	return pc - sequence->start_ip < sequence->post_commit_offset;
}

/* False if the event went another way: its packet was full, or it came too late. */
static bool enter(pid_t child, const struct rseq_cs *first, const struct rseq_cs *sequence,
		  uint64_t pc)
{
	/* The stop itself restarts the inline sequence, which leads to the planned one. */
	return (sequence == first || run_to(child, first->start_ip)) && run_to(child, pc);
}

static void restart(pid_t child, const struct rseq_cs *sequence)
{
	poke(child, (uintptr_t)&rseq_area()->rseq_cs, (uintptr_t)sequence);
	resume(child, PTRACE_CONT, SIGUSR1);
	CHECK(shared->interrupted_pc == sequence->abort_ip);
}

/* Each round goes to where the last one was restarted, and steps on to a new instruction. */
static int restart_everywhere(pid_t child, const struct rseq_cs *first,
			      const struct rseq_cs *sequence)
{
	bool is_done[MAX_SEQUENCE_SIZE] = {false};
	uint64_t last = sequence->start_ip;
	int count = 0;

	CHECK(sequence->post_commit_offset <= MAX_SEQUENCE_SIZE);
	for (int round = 0;; round++) {
		uint64_t pc = last;

		CHECK(round < MAX_ROUNDS);
		if (!enter(child, first, sequence, pc))
			continue;
		while (is_inside(sequence, pc) && is_done[pc - sequence->start_ip])
			pc = PC(step(child));
		if (is_inside(sequence, pc)) {
			restart(child, sequence);
			is_done[pc - sequence->start_ip] = true;
			last = pc;
			count++;
			continue;
		}
		resume(child, PTRACE_CONT, 0);
		if (pc == sequence->start_ip + sequence->post_commit_offset)
			return count;
	}
}

static pid_t start_child(void)
{
	const pid_t child = _Fork();

	if (!child) {
		if (ptrace(PTRACE_TRACEME, 0, 0, 0))
			_exit(SKIP);
		/* Its first event takes another way, to learn the new identity. */
		for (emit();; emit())
			stop_for_parent();
	}
	return child;
}

int main(int argc, char **argv)
{
	const struct rseq_cs *first, *sequence;
	int restarts, status;
	cpu_set_t here;
	pid_t child;

	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	if (!__rseq_size || sched_setaffinity(0, sizeof(here), &here))
		return SKIP;
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = intrude, .sa_flags = SA_SIGINFO},
		  NULL);
	is_word = !strcmp(argv[1], "word");
	first = find_inline();
	sequence = strcmp(argv[1], "planned") ? first : find_planned(first);
	child = start_child();
	if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status))
		return SKIP;
	CHECK(!ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_EXITKILL));
	restarts = restart_everywhere(child, first, sequence);
	kill(child, SIGKILL);
	printf("%d %d\n", shared->event_count, restarts);
	return 0;
}
