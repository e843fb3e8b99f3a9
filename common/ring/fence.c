/*
 * Making sure that another CPU has emptied its store buffer.
 *
 * MEMBARRIER_CMD_GLOBAL_EXPEDITED would be the tool, but it cannot be trusted. Once a thread has
 * exited on a CPU, the kernel leaves that CPU out until it has run another process.
 */
#include "common/ring/rseq.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* About as long as waiting for every CPU takes. */
#define VISIT_PATIENCE_NS 10000000
#define VISITOR_STACK_SIZE (256 * 1024)

struct visit {
	uint32_t cpu;
	uint32_t is_over; /* futex */
	uint32_t may_end; /* futex */
	bool has_arrived;
};

bool ring_can_fence(void)
{
	long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);

	return PROCESSOR_HAS_UNLOCKED_COMMIT && commands > 0 && (commands & MEMBARRIER_CMD_GLOBAL);
}

static void *arrive(void *argument)
{
	struct visit *visit = argument;

	visit->has_arrived = ring_true_cpu() == (int)visit->cpu;
	futex_post(&visit->is_over, FUTEX_IN_PROCESS);
	while (!__atomic_load_n(&visit->may_end, __ATOMIC_ACQUIRE))
		futex_wait(&visit->may_end, FUTEX_IN_PROCESS, 0, -1);
	return NULL;
}

static bool start_visitor(pthread_t *thread, struct visit *visit)
{
	sigset_t all, before;
	pthread_attr_t attr;
	cpu_set_t there;
	int error;

	CPU_ZERO(&there);
	CPU_SET(visit->cpu, &there);
	sigfillset(&all);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, VISITOR_STACK_SIZE);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_attr_setaffinity_np(&attr, sizeof(there), &there);
	error = error ? error : pthread_create(thread, &attr, arrive, visit);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attr);
	return !error;
}

/* Runs a thread on the CPU. One that we were told to keep off, such as an isolated one, is spared.
 */
static bool visit_cpu(uint32_t cpu)
{
	struct visit visit = {.cpu = cpu};
	cpu_set_t allowed;
	pthread_t thread;

	if (cpu >= CPU_SETSIZE || sched_getaffinity(0, sizeof(allowed), &allowed) ||
	    !CPU_ISSET(cpu, &allowed) || !start_visitor(&thread, &visit))
		return false;
	futex_wait(&visit.is_over, FUTEX_IN_PROCESS, 0, VISIT_PATIENCE_NS);
	/* A real-time thread may never let it run there, or end there. */
	CPU_ZERO(&allowed);
	CPU_SET(sched_getcpu(), &allowed);
	pthread_setaffinity_np(thread, sizeof(allowed), &allowed);
	futex_post(&visit.may_end, FUTEX_IN_PROCESS);
	pthread_join(thread, NULL);
	return visit.has_arrived;
}

/* A store stays buffered for microseconds at most. This is only for when the kernel will not help.
 */
static bool outsleep_stores(void)
{
	struct timespec left = {.tv_nsec = VISIT_PATIENCE_NS};

	while (nanosleep(&left, &left) && errno == EINTR)
		;
	return true;
}

bool ring_fence(uint32_t cpu)
{
	return visit_cpu(cpu) || ring_fence_slowly(cpu) || outsleep_stores();
}
