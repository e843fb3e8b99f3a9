/*
 * Taking a lent packet back from the tail.
 *
 * An unlocked commit may have read the tail just before it was frozen, and then stores over the
 * frozen bit. So the bit proves nothing until that store must have landed: once the ring's CPU has
 * passed a fence, or has run the closer itself. A tail that is unchanged then is final.
 */
#include "common/ring/rseq.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Since glibc 2.29. Before 2.35 sched_getcpu() does as well, since it has no rseq area to ask. */
#pragma weak getcpu
int getcpu(unsigned int *cpu, unsigned int *node);

/* A writer that is at work seals the packet by itself, which spares its CPU the fence. */
#define WRITER_PATIENCE_NS 20000

int ring_true_cpu(void)
{
	unsigned int cpu;

	if (!getcpu)
		return sched_getcpu();
	return getcpu(&cpu, NULL) ? -1 : (int)cpu;
}

bool ring_fence_slowly(uint32_t cpu)
{
	(void)cpu;
	return ring_may_call_system() && !syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0);
}

static bool head_moves_soon(const struct ring *ring, uint64_t head)
{
	for (int64_t start_ns = monotonic_ns(); monotonic_ns() - start_ns < WRITER_PATIENCE_NS;) {
		if (ring_head(ring) != head)
			return true;
	}
	return false;
}

static enum ring_step outwait_commits(const struct ring *ring, uint64_t head, ring_fencer *fence)
{
	if (!(ring->config.flags & RING_UNLOCKED) || ring_true_cpu() == (int)ring->idx)
		return RING_STEP_DONE;
	if (fence && head_moves_soon(ring, head))
		return RING_STEP_RETRY;
	return fence && fence(ring->idx) ? RING_STEP_DONE : RING_STEP_ELSEWHERE;
}

static bool take_back(const struct ring *ring, uint64_t head, uint64_t last_commit)
{
	return ring_swap(&ring->control->head, head,
			 RING_FROZEN | ring_route(RING_FAST_LANE) |
				 (last_commit & (RING_PARITY | RING_POS_MASK)));
}

bool ring_seal_begin(const struct ring *ring, uint64_t head, struct ring_seal *seal)
{
	uint64_t *word = &ring->control->tail;
	/* ORDER(commit), acquire half. */
	const uint64_t tail = ring_load(word);

	RING_HOOK(SEAL_BEGUN);
	*seal = (struct ring_seal){head, tail | RING_TAIL_FROZEN};
	/* Whoever else set the bit may have stopped right there, so go on regardless. */
	if (ring_seq(ring, tail) == ring_seq(ring, head))
		return ring_swap(word, tail, seal->tail);
	/* The head has moved, and this fails. Or else the tail was written over. */
	if (take_back(ring, head, head))
		__atomic_store_n(&ring->control->lost_tail, 1, __ATOMIC_SEQ_CST);
	return false;
}

void ring_seal_end(const struct ring *ring, struct ring_seal seal)
{
	RING_HOOK(SEAL_FENCED);
	if (ring_load(&ring->control->tail) != seal.tail)
		return;
	RING_HOOK(SEAL_CHECKED);
	take_back(ring, seal.head, seal.tail);
}

enum ring_step ring_seal(const struct ring *ring, uint64_t head, ring_fencer *fence)
{
	struct ring_seal seal;
	enum ring_step step;

	if (!ring_seal_begin(ring, head, &seal))
		return RING_STEP_RETRY;
	RING_HOOK(SEAL_FROZEN);
	step = outwait_commits(ring, head, fence);
	if (step != RING_STEP_DONE)
		return step;
	ring_seal_end(ring, seal);
	return RING_STEP_RETRY;
}
