/*
 * Readers live in blocks that are only ever added. A thread claims one by compare-and-swap, so
 * its first event may come from a signal handler. Nothing runs at a thread's exit: when readers
 * run out, those of threads that no longer exist are taken back.
 *
 * ORDER(grace): a reader stores its `ctr`, then loads pointers; an updater stores pointers, then
 * loads each `ctr`. membarrier() is the fence for both, or else each side runs its own.
 */
#include "liblttng-ust-common/rcu.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common/base/monotonic.h"
#include "common/base/sandbox.h"
#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/locals.h"

#define BLOCK_READERS 63
#define COLLECT_PATIENCE_MS 20

/* The rounds of a wait at which spinning turns into short naps, and those into longer ones. */
#define NAPS_BEGIN 200
#define NAPS_GROW 220

struct block {
	struct block *next;
	struct rcu_reader readers[BLOCK_READERS];
};

struct rcu_period lttng_ust_urcu_gp = {1};
int lttng_ust_urcu_has_sys_membarrier;

static const uint64_t new_room[RCU_READER_ROOM / sizeof(uint64_t)]
	__attribute__((aligned(64))) = {UINT64_MAX, UINT64_MAX};

__thread struct thread *lttng_ust_private_thread = (struct thread *)new_room;
__thread struct rcu_reader *lttng_ust_urcu_reader;
__thread bool lttng_ust_private_is_own_work;
__thread struct thread_locals locals;

static struct block first_block;
static struct block *blocks = &first_block;
static struct rcu_garbage *retired;

void rcu_init(void)
{
	process_adopt();
	lttng_ust_urcu_has_sys_membarrier =
		!syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
}

static struct block *first(void)
{
	/* ORDER(readers), acquire half. */
	return __atomic_load_n(&blocks, __ATOMIC_ACQUIRE);
}

static uint64_t self(void)
{
	return (uint64_t)syscall(SYS_getpid) << 32 | (uint32_t)syscall(SYS_gettid);
}

/* After a fork that ran no handlers, the survivor's reader bears the parent's pid: keep those. */
static bool is_dead(uint64_t owner, uint64_t me)
{
	return owner >> 32 == me >> 32 && thread_cpu_ns((pid_t)owner) < 0 && errno == EINVAL;
}

static bool swap_owner(struct rcu_reader *reader, uint64_t from, uint64_t to)
{
	return __atomic_compare_exchange_n(&reader->owner, &from, to, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_RELAXED);
}

static struct rcu_reader *claim(uint64_t me)
{
	for (struct block *block = first(); block; block = block->next) {
		for (int i = 0; i < BLOCK_READERS; i++) {
			struct rcu_reader *reader = &block->readers[i];

			if (!__atomic_load_n(&reader->owner, __ATOMIC_RELAXED) &&
			    swap_owner(reader, 0, me))
				return reader;
		}
	}
	return NULL;
}

static void add_block(void)
{
	struct block *block = mmap(NULL, sizeof(*block), PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (block == MAP_FAILED)
		return;
	block->next = first();
	/* ORDER(readers), release half. */
	while (!__atomic_compare_exchange_n(&blocks, &block->next, block, false, __ATOMIC_RELEASE,
					    __ATOMIC_ACQUIRE))
		;
}

/* Leaves a quarter of the readers free, so that a thread's share of these scans is constant. */
static void make_room(uint64_t me)
{
	size_t total = 0, freed = 0;

	for (struct block *block = first(); block; block = block->next) {
		for (int i = 0; i < BLOCK_READERS; i++, total++) {
			struct rcu_reader *reader = &block->readers[i];
			uint64_t owner = __atomic_load_n(&reader->owner, __ATOMIC_RELAXED);

			freed += !owner || (is_dead(owner, me) && swap_owner(reader, owner, 0));
		}
	}
	for (; freed < total / 4; freed += BLOCK_READERS)
		add_block();
}

static void nap(long ns)
{
	syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &(struct timespec){0, ns}, NULL);
}

static void take_reader(void)
{
	const uint64_t me = self();
	struct rcu_reader *reader, *none = NULL;

	/* Inlined callers cannot be told of a failure. It takes a machine with no page to spare. */
	for (int round = 0; !(reader = claim(me)); round++) {
		if (round > 1)
			nap(1000000);
		make_room(me);
	}
	__atomic_store_n(&reader->ctr, 0, __ATOMIC_RELAXED);
	reader->caller = NULL;
	/* Not by memcpy(), in which ThreadSanitizer would see a race with the last owner. */
	for (size_t i = 0; i < ARRAY_SIZE(new_room); i++)
		__atomic_store_n((uint64_t *)reader->room + i, new_room[i], __ATOMIC_RELAXED);
	/* A signal handler that ran meanwhile has taken one too. */
	if (!__atomic_compare_exchange_n(&lttng_ust_urcu_reader, &none, reader, false,
					 __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		swap_owner(reader, me, 0);
}

void lttng_ust_urcu_register(void)
{
	int saved_errno = errno;

	if (!lttng_ust_urcu_reader)
		take_reader();
	lttng_ust_private_thread = (struct thread *)lttng_ust_urcu_reader->room;
	errno = saved_errno;
}

static void reader_fence(void)
{
	/* ORDER(grace), first half. */
	if (!lttng_ust_urcu_has_sys_membarrier)
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void lttng_ust_urcu_read_lock(void)
{
	if (unlikely(!lttng_ust_urcu_reader))
		lttng_ust_urcu_register();
	rcu_enter(lttng_ust_urcu_reader);
	reader_fence();
}

void lttng_ust_urcu_read_unlock(void)
{
	reader_fence();
	rcu_leave(lttng_ust_urcu_reader);
}

static void updater_fence(void)
{
	/* ORDER(grace), second half. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	/* A seccomp filter may refuse it by now. No store stays in a CPU's buffer for 10 ms. */
	if (lttng_ust_urcu_has_sys_membarrier &&
	    (!SANDBOX_PERMITS(SYS_membarrier) ||
	     syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0)))
		nap(10000000);
}

/* The first thread of a child that ran no handlers has none of its parent's other threads. */
static bool is_gone(uint64_t owner)
{
	uint64_t me = self();

	return is_dead(owner, me) || (owner >> 32 != me >> 32 && me >> 32 == (uint32_t)me &&
				      lttng_ust_private_skipped_fork_handlers());
}

/*
 * A reader's phase changes only when it enters afresh, so seeing another one proves that it has
 * left. The current phase serves only to bring that about, which is why waiters need no lock:
 * a lock's holder could be waiting for the very thread that wants it.
 */
static bool wait_for(const struct rcu_reader *reader, int64_t *patience_ns)
{
	unsigned long phase = __atomic_load_n(&reader->ctr, __ATOMIC_RELAXED) & RCU_PHASE;

	for (int round = 0;; round += round < NAPS_GROW) {
		unsigned long ctr = __atomic_load_n(&reader->ctr, __ATOMIC_RELAXED);
		uint64_t owner = __atomic_load_n(&reader->owner, __ATOMIC_RELAXED);
		long nap_ns = round < NAPS_GROW ? 50000 : NS_PER_MS;

		if (!(ctr & RCU_DEPTH_MASK) || (ctr & RCU_PHASE) != phase || !owner)
			return true;
		if (!round || round >= NAPS_BEGIN)
			__atomic_store_n(&lttng_ust_urcu_gp.ctr, (phase ^ RCU_PHASE) | 1,
					 __ATOMIC_RELAXED);
		if (round < NAPS_BEGIN)
			continue;
		if (is_gone(owner))
			return true;
		if (*patience_ns <= 0)
			return false;
		nap(nap_ns);
		*patience_ns -= nap_ns;
	}
}

static bool wait_for_readers(int patience_ms)
{
	int64_t patience_ns =
		patience_ms == RCU_FOREVER ? INT64_MAX : (int64_t)patience_ms * NS_PER_MS;
	int saved_errno = errno;
	bool done = true;

	updater_fence();
	for (struct block *block = first(); block; block = block->next) {
		for (int i = 0; done && i < BLOCK_READERS; i++) {
			if (&block->readers[i] != lttng_ust_urcu_reader)
				done = wait_for(&block->readers[i], &patience_ns);
		}
	}
	updater_fence();
	tsan_acquire(&lttng_ust_urcu_has_sys_membarrier); /* from rcu_note_used() */
	errno = saved_errno;
	return done;
}

void lttng_ust_urcu_synchronize_rcu(void)
{
	wait_for_readers(RCU_FOREVER);
}

void lttng_ust_rcu_retire(struct rcu_garbage *garbage, void (*destroy)(struct rcu_garbage *garbage))
{
	rcu_note_publishing();
	garbage->destroy = destroy;
	garbage->next = __atomic_load_n(&retired, __ATOMIC_RELAXED);
	/* ORDER(garbage), release half. */
	while (!__atomic_compare_exchange_n(&retired, &garbage->next, garbage, false,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
}

static bool is_reading(void)
{
	return lttng_ust_urcu_reader && (lttng_ust_urcu_reader->ctr & RCU_DEPTH_MASK);
}

bool lttng_ust_rcu_drain(int patience_ms)
{
	/*
	 * A caller inside a probe may be using the garbage: leave it for later.
	 * ORDER(garbage), acquire half.
	 */
	struct rcu_garbage *garbage =
		is_reading() ? NULL : __atomic_exchange_n(&retired, NULL, __ATOMIC_ACQUIRE);
	bool done = wait_for_readers(patience_ms);

	rcu_note_loaded();
	for (struct rcu_garbage *next; garbage; garbage = next) {
		next = garbage->next;
		if (done)
			garbage->destroy(garbage);
		else
			lttng_ust_rcu_retire(garbage, garbage->destroy);
	}
	return done;
}

void lttng_ust_rcu_collect(void)
{
	if (__atomic_load_n(&retired, __ATOMIC_RELAXED) && !is_reading())
		lttng_ust_rcu_drain(COLLECT_PATIENCE_MS);
}

void lttng_ust_urcu_after_fork_child(void)
{
	process_adopt();
	for (struct block *block = first(); block; block = block->next) {
		for (int i = 0; i < BLOCK_READERS; i++) {
			struct rcu_reader *reader = &block->readers[i];

			if (reader->owner)
				reader->owner = reader == lttng_ust_urcu_reader ? self() : 0;
		}
	}
}

/* The rest is only for programs that call it by name. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

EXPORT int lttng_ust_urcu_read_ongoing(void)
{
	return is_reading();
}

EXPORT void lttng_ust_urcu_register_thread(void)
{
	lttng_ust_urcu_register();
}

/* The child repairs all there is to repair, so the parent has nothing to do. */
EXPORT void lttng_ust_urcu_before_fork(void)
{
}

EXPORT void lttng_ust_urcu_after_fork_parent(void)
{
}

EXPORT void *lttng_ust_rcu_dereference_sym(void *pointer)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return pointer;
}

EXPORT void *lttng_ust_rcu_set_pointer_sym(void **place, void *value)
{
	__atomic_store_n(place, value, __ATOMIC_RELEASE);
	return value;
}

EXPORT void *lttng_ust_rcu_xchg_pointer_sym(void **place, void *value)
{
	return __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST);
}

EXPORT void *lttng_ust_rcu_cmpxchg_pointer_sym(void **place, void *expected, void *value)
{
	__atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_SEQ_CST,
				    __ATOMIC_SEQ_CST);
	return expected;
}
