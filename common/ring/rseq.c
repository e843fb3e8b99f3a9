/* Each thread's rseq area, and the slow path's restartable sequence. */
#include "common/ring/writer.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

struct rseq *ring_no_rseq(void)
{
	static struct rseq nowhere = {.cpu_id = (uint32_t)RSEQ_CPU_ID_REGISTRATION_FAILED};

	return &nowhere;
}

#if RING_HAS_RSEQ

/* glibc 2.35 and later register an area for every thread. */
extern const ptrdiff_t __rseq_offset __attribute__((weak));
extern const unsigned int __rseq_size __attribute__((weak));

#define RSEQ_ORIGINAL_SIZE 32

struct rseq *ring_thread_rseq(void)
{
	static __thread struct rseq own = {.cpu_id = (uint32_t)RSEQ_CPU_ID_UNINITIALIZED};
	int saved_errno = errno;

	if (&__rseq_size && __rseq_size)
		return (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
	/* After a failure the area's CPU stays out of range, which is all that callers need. */
	if (own.cpu_id == (uint32_t)RSEQ_CPU_ID_UNINITIALIZED)
		syscall(SYS_rseq, &own, RSEQ_ORIGINAL_SIZE, 0, RING_RSEQ_SIGNATURE);
	errno = saved_errno;
	return &own;
}

enum ring_step ring_rseq_append(const struct ring *ring, struct rseq *rseq,
				const struct ring_append *append)
{
	__asm__ goto(RING_RSEQ_BEGIN "cmp %[cpu], 4(%[rseq])\n\t"
				     "jne %l[moved]\n\t"
				     "mov %c[expected](%[append]), %%rax\n\t"
				     "cmp %%rax, (%[head])\n\t"
				     "jne %l[moved]\n\t"
				     "mov %c[spare_note](%[append]), %%rdi\n\t"
				     "movups %c[note](%[append]), %%xmm0\n\t"
				     "movups %%xmm0, (%%rdi)\n\t"
				     "mov %c[to](%[append]), %%rdi\n\t"
				     "mov %c[from](%[append]), %%rsi\n\t"
				     "mov %c[size](%[append]), %%rcx\n\t"
				     "rep movsb\n\t"
				     "mov %c[next](%[append]), %%rcx\n\t"
				     "lock cmpxchg %%rcx, (%[head])\n"
				     "2:	jne %l[moved]"
		     :
		     : [rseq] "r"(rseq), [cpu] "r"(ring->idx), [head] "r"(&ring->control->head),
		       [append] "r"(append), [expected] "i"(offsetof(struct ring_append, head)),
		       [next] "i"(offsetof(struct ring_append, next_head)),
		       [note] "i"(offsetof(struct ring_append, note)),
		       [spare_note] "i"(offsetof(struct ring_append, spare_note)),
		       [to] "i"(offsetof(struct ring_append, to)),
		       [from] "i"(offsetof(struct ring_append, from)),
		       [size] "i"(offsetof(struct ring_append, size))
		     : "rax", "rcx", "rsi", "rdi", "xmm0", "cc", "memory"
		     : aborted, moved);
	return RING_STEP_DONE;
aborted:
	return RING_STEP_ABORTED;
moved:
	return RING_STEP_RETRY;
}

#else

struct rseq *ring_thread_rseq(void)
{
	return ring_no_rseq();
}

enum ring_step ring_rseq_append(const struct ring *ring, struct rseq *rseq,
				const struct ring_append *append)
{
	(void)ring, (void)rseq, (void)append;
	return RING_STEP_ABORTED;
}

#endif
