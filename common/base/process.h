/* Telling a child from its parent, however it was made. Served by liblttng-ust-common. */
#ifndef COMMON_BASE_PROCESS_H
#define COMMON_BASE_PROCESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common/base/compiler.h"

/* Zeroed memory that the kernel zeroes again in every child. NULL where it cannot. */
EXPORT void *lttng_ust_private_map_wiped(size_t size);

EXPORT bool lttng_ust_private_is_under_valgrind(void);

/* A flag that no child inherits. Unlike wiped memory, it also tells a child of vfork(). */
struct process_mark {
	pid_t pid;
};

static inline void process_mark_set(struct process_mark *mark, bool is_set)
{
	__atomic_store_n(&mark->pid, is_set ? getpid() : 0, __ATOMIC_SEQ_CST);
}

static inline bool process_mark_is_set(const struct process_mark *mark)
{
	return __atomic_load_n(&mark->pid, __ATOMIC_SEQ_CST) == getpid();
}

/* Whether this is a child of _Fork(), vfork() or a raw clone(), and no fork handler has run. */
EXPORT bool lttng_ust_private_skipped_fork_handlers(void);

/* The kernel numbers a thread's CPU clock ~tid << 3 | 6. */
static inline pid_t thread_id_of(pthread_t thread)
{
	clockid_t clock;

	return pthread_getcpuclockid(thread, &clock) ? 0 : ~(clock >> 3);
}

/* The CPU time of a thread of this process, or -1 and EINVAL if there is none. Sandboxes allow it.
 */
static inline int64_t thread_cpu_ns(pid_t tid)
{
	struct timespec time;

	if (syscall(SYS_clock_gettime, (clockid_t)(~(uint32_t)tid << 3 | 6), &time))
		return -1;
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Within liblttng-ust-common: at its start, and once a child is repaired. */
void process_adopt(void);

#endif
