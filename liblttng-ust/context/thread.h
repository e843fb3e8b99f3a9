/*
 * What each thread caches so that an event needs no system call.
 *
 * The cache is valid while its generation equals the process's. That one lives on a page which
 * the kernel zeroes in every child, however it was made, and no cache ever holds zero.
 */
#ifndef LIBLTTNG_UST_CONTEXT_THREAD_H
#define LIBLTTNG_UST_CONTEXT_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/processor.h"
#include "common/ring/writer.h"
#include "common/schema/contexts.h"
#include "liblttng-ust-common/locals.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/strip.h"

#define THREAD_LAZY_VALUES 14

/* These contexts as a trace holds them. */
struct thread_identity {
	int32_t vpid;
	int32_t vtid;
	unsigned long pthread_id;
	char procname[CONTEXT_PROCNAME_SIZE];
};

struct thread {
	/* As `generation`, but only where the fast path may run. */
	uint64_t fast_generation;
	uint64_t generation;
	struct rseq *own_rseq;
	struct rseq *rseq;
	unsigned char strip[STRIP_SIZE];
	struct ring_rseq_area rseq_area; /* only where glibc has none */
	struct thread_identity identity;
	uint8_t shared_vm_depth;
	uint8_t naming_era;  /* in which recorders were told of this identity */
	uint16_t lazy_valid; /* a bit for each of `lazy` */
	uint32_t lazy[THREAD_LAZY_VALUES];
	const struct session *dumping; /* the session whose state dump this thread is writing */
	struct frames *frames;         /* for providers that were built on LTTng-UST's headers */
	uint32_t serial; /* tells this thread from an earlier one that had its ID, or 0 */
};

/* It can always be read. Only after thread_ensure() or lttng_ust_urcu_register() can it be written.
 */
#define this_thread (*lttng_ust_private_thread)

/* Whole pages, which the kernel zeroes in every child. At a fixed place, they spare events a load.
 */
struct generation_page {
	uint64_t value;
} __attribute__((aligned(PROCESSOR_LARGEST_PAGE)));

#pragma GCC visibility push(hidden)
extern struct generation_page process_generation;
#pragma GCC visibility pop

static ALWAYS_INLINE struct rcu_reader *reader_of(struct thread *thread)
{
	return CONTAINER_OF(thread, struct rcu_reader, room);
}

void thread_init(void);

/* Makes every thread's cache stale. */
void thread_invalidate_all(void);

/* Async-signal-safe. */
void thread_refresh(void);

static ALWAYS_INLINE bool thread_is_fast(void)
{
	return this_thread.fast_generation == ONCE(process_generation.value);
}

static inline void thread_ensure(void)
{
	if (this_thread.generation != __atomic_load_n(&process_generation.value, __ATOMIC_RELAXED))
		thread_refresh();
}

#endif
