/*
 * The tracer's one RCU domain.
 *
 * Contract: programs built on LTTng-UST's headers with _LGPL_SOURCE carry the read side inline,
 * so the three variables below, and the meaning of `ctr`, never change.
 */
#ifndef LIBLTTNG_UST_COMMON_RCU_H
#define LIBLTTNG_UST_COMMON_RCU_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/processor.h"
#include "common/base/tsan.h"

/* A `ctr` holds the nesting depth in its low half, and the phase it entered in above that. */
#define RCU_PHASE (1UL << (sizeof(long) * 4))
#define RCU_DEPTH_MASK (RCU_PHASE - 1)

#define RCU_READER_ROOM 512

struct rcu_reader {
	unsigned long ctr;  /* written by its thread alone */
	uint64_t owner;     /* pid << 32 | tid, or 0 when free */
	const void *caller; /* the call site that the dispatcher is serving, or NULL */
	/* The thread's `struct thread`. See locals.h. */
	unsigned char room[RCU_READER_ROOM] __attribute__((aligned(64)));
} __attribute__((aligned(64)));

struct rcu_period {
	unsigned long ctr; /* depth 1, and the current phase */
} __attribute__((aligned(128)));

extern EXPORT struct rcu_period lttng_ust_urcu_gp;
extern EXPORT __thread struct rcu_reader *lttng_ust_urcu_reader;
extern EXPORT int lttng_ust_urcu_has_sys_membarrier;

/* Gives the calling thread its reader. Async-signal-safe. */
EXPORT void lttng_ust_urcu_register(void);
EXPORT void lttng_ust_urcu_read_lock(void);
EXPORT void lttng_ust_urcu_read_unlock(void);
EXPORT void lttng_ust_urcu_synchronize_rcu(void);
EXPORT void lttng_ust_urcu_after_fork_child(void);

/* Something unpublished that readers may still be using. */
struct rcu_garbage {
	struct rcu_garbage *next;
	void (*destroy)(struct rcu_garbage *garbage);
};

EXPORT void lttng_ust_rcu_retire(struct rcu_garbage *garbage,
				 void (*destroy)(struct rcu_garbage *garbage));

/*
 * A reader may stay for good: blocked on a full ring, waiting for a lock that the caller holds, or
 * carried off by longjmp(). So wait for ever only where going on would be unsafe.
 */
#define RCU_FOREVER (-1)
#define RCU_PATIENCE_MS 1000

/*
 * Waits for a grace period, then destroys what was retired before it. False if patience ran out,
 * which leaves the garbage for a later call. Call it without the tracer's lock.
 */
EXPORT bool lttng_ust_rcu_drain(int patience_ms);

/* Drains if there is garbage, and gives up after a moment. */
EXPORT void lttng_ust_rcu_collect(void);

/* For ThreadSanitizer: before a pointer is published, after it is loaded, and after its use. */
static ALWAYS_INLINE void rcu_note_publishing(void)
{
	tsan_release(&lttng_ust_urcu_gp);
}

static ALWAYS_INLINE void rcu_note_loaded(void)
{
	tsan_acquire(&lttng_ust_urcu_gp);
}

static ALWAYS_INLINE void rcu_note_used(void)
{
	tsan_release(&lttng_ust_urcu_has_sys_membarrier);
}

static ALWAYS_INLINE bool rcu_is_inside(const struct rcu_reader *reader)
{
	return processor_has_low_half(&reader->ctr);
}

/* These two lack fences, so they need lttng_ust_urcu_has_sys_membarrier or one beside them. */
static ALWAYS_INLINE void rcu_enter(struct rcu_reader *reader)
{
	unsigned long ctr;

	if (likely(!rcu_is_inside(reader)))
		ctr = __atomic_load_n(&lttng_ust_urcu_gp.ctr, __ATOMIC_RELAXED);
	else
		ctr = ONCE(reader->ctr) + 1;
	ONCE(reader->ctr) = ctr;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static ALWAYS_INLINE void rcu_leave(struct rcu_reader *reader)
{
	processor_decrement(&reader->ctr);
}

/* lttng_ust_urcu_read_lock() and _unlock(), without the call where it can be spared. */
static ALWAYS_INLINE void rcu_lock(void)
{
	if (likely(lttng_ust_urcu_reader && lttng_ust_urcu_has_sys_membarrier))
		rcu_enter(lttng_ust_urcu_reader);
	else
		lttng_ust_urcu_read_lock();
}

static ALWAYS_INLINE void rcu_unlock(void)
{
	rcu_note_used();
	if (likely(lttng_ust_urcu_has_sys_membarrier))
		rcu_leave(lttng_ust_urcu_reader);
	else
		lttng_ust_urcu_read_unlock();
}

#endif
