/* Each thread's rseq area. */
#include "common/ring/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc 2.35 and later have these. The size is 0 where they registered no area. */
extern const ptrdiff_t __rseq_offset __attribute__((weak));
extern const unsigned int __rseq_size __attribute__((weak));

enum area_source {
	AREA_UNDECIDED,
	AREA_NONE,
	AREA_LIBC,
	AREA_OWN,
};

static enum area_source decided_source;

/*
 * A thread has one slot for an area. Where glibc could have taken it and did not, it is meant for
 * another, such as an allocator that aborts without it.
 */
static enum area_source area_source(void)
{
	enum area_source source = __atomic_load_n(&decided_source, __ATOMIC_RELAXED);

	if (source != AREA_UNDECIDED)
		return source;
	if (!PROCESSOR_HAS_RSEQ || getenv("LTTNG_UST_WITHOUT_RSEQ"))
		source = AREA_NONE;
	else if (!&__rseq_size)
		source = AREA_OWN;
	else
		source = __rseq_size ? AREA_LIBC : AREA_NONE;
	__atomic_store_n(&decided_source, source, __ATOMIC_RELAXED);
	return source;
}

bool ring_expects_rseq(void)
{
	return area_source() != AREA_NONE;
}

struct rseq *ring_no_rseq(void)
{
	static struct rseq nowhere = {.cpu_id = (uint32_t)RSEQ_CPU_ID_REGISTRATION_FAILED};

	return &nowhere;
}

/* EBUSY means that a signal handler has just done the same. */
static bool register_area(struct rseq *own)
{
	int saved_errno = errno;
	bool done =
		ring_may_call_system() &&
		(!syscall(SYS_rseq, own, sizeof(struct ring_rseq_area), 0, RING_RSEQ_SIGNATURE) ||
		 errno == EBUSY);

	errno = saved_errno;
	return done;
}

struct rseq *ring_thread_rseq(struct ring_rseq_area *area)
{
	struct rseq *own = (struct rseq *)area;
	enum area_source source = area_source();

	if (source == AREA_LIBC)
		return (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
	/* Not ring_no_rseq(): each event writes to its area, so threads must not share one. */
	if (source == AREA_NONE || !register_area(own))
		own->cpu_id = (uint32_t)RSEQ_CPU_ID_REGISTRATION_FAILED;
	return own;
}
