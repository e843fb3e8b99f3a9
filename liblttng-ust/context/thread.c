#include "liblttng-ust/context/thread.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <lttng/ust-fork.h>
#include <lttng/ust-thread.h>

#include "common/ring/writer.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/context/remembered.h"

#define STALE UINT64_MAX

/* Children inherit it, so a new generation differs from every cache that they inherit. */
static uint64_t last_generation;

struct generation_page process_generation;

_Static_assert(sizeof(struct thread) <= RCU_READER_ROOM, "it lies in the thread's reader");
_Static_assert(offsetof(struct thread, generation) == sizeof(uint64_t), "a new one must be stale");

/* Before Linux 4.14, and in qemu-user, only the fork handler makes caches stale. */
void thread_init(void)
{
	madvise(&process_generation, sizeof(process_generation), MADV_WIPEONFORK);
}

void thread_invalidate_all(void)
{
	__atomic_store_n(&process_generation.value, 0, __ATOMIC_SEQ_CST);
}

static uint64_t current_generation(void)
{
	uint64_t generation = __atomic_load_n(&process_generation.value, __ATOMIC_ACQUIRE), fresh;

	if (generation)
		return generation;
	fresh = __atomic_add_fetch(&last_generation, 1, __ATOMIC_RELAXED);
	if (__atomic_compare_exchange_n(&process_generation.value, &generation, fresh, false,
					__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return fresh;
	return generation;
}

/* Any thread's new name makes every cache stale, so most have nothing new to tell. */
static void tell_name(struct thread *thread, const struct thread_identity *before)
{
	const struct thread_identity *now = &thread->identity;
	const uint8_t era = naming_era();
	bool is_new =
		era != thread->naming_era || now->vpid != before->vpid || now->vtid != before->vtid;

	for (size_t i = 0; i < sizeof(now->procname); i++)
		is_new |= now->procname[i] != before->procname[i];
	thread->naming_era = era;
	if (era && is_new)
		naming_tell(now->vpid, now->vtid, now->procname);
}

/* A signal handler that interrupts this does all of it again, and stores the same values. */
void thread_refresh(void)
{
	uint64_t generation = current_generation();
	int saved_errno = errno;
	struct thread_identity before;
	struct thread *thread;

	lttng_ust_urcu_register();
	thread = &this_thread;
	before = thread->identity;
	thread->identity.vpid = (int32_t)syscall(SYS_getpid);
	thread->identity.vtid = (int32_t)syscall(SYS_gettid);
	thread->identity.pthread_id = (unsigned long)pthread_self();
	remembered_name(thread->identity.vtid, thread->identity.procname);
	strip_fill(thread->strip, &thread->identity);
	tell_name(thread, &before);
	thread->lazy_valid = 0;
	if (thread->shared_vm_depth) {
		/* This may be the child, whose CPU the kernel does not write into the area. */
		thread->rseq = ring_no_rseq();
	} else {
		if (!thread->own_rseq)
			thread->own_rseq = ring_thread_rseq(&thread->rseq_area);
		thread->rseq = thread->own_rseq;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		thread->generation = generation;
		if (lttng_ust_urcu_has_sys_membarrier)
			thread->fast_generation = generation;
	}
	errno = saved_errno;
}

void lttng_ust_init_thread(void)
{
	thread_ensure();
}

void lttng_ust_shared_vm_begin(void)
{
	lttng_ust_urcu_register();
	this_thread.shared_vm_depth++;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	this_thread.generation = STALE;
	this_thread.fast_generation = STALE;
}

void lttng_ust_shared_vm_end(void)
{
	if (this_thread.shared_vm_depth)
		this_thread.shared_vm_depth--;
}
