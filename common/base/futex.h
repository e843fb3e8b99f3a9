/* Sleeping on a word. These change errno. */
#ifndef COMMON_BASE_FUTEX_H
#define COMMON_BASE_FUTEX_H

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/monotonic.h"

enum futex_scope {
	FUTEX_ACROSS_PROCESSES = 0,
	FUTEX_IN_PROCESS = FUTEX_PRIVATE_FLAG,
};

/* A negative timeout means none. Returns 0 or a negative errno. */
static inline int futex_wait(uint32_t *word, enum futex_scope scope, uint32_t seen,
			     int64_t timeout_ns)
{
	const struct timespec timeout = {timeout_ns / NS_PER_S, timeout_ns % NS_PER_S};

	return syscall(SYS_futex, word, FUTEX_WAIT | scope, seen, timeout_ns < 0 ? NULL : &timeout,
		       NULL, 0)
		       ? -errno
		       : 0;
}

static inline void futex_wake(uint32_t *word, enum futex_scope scope)
{
	syscall(SYS_futex, word, FUTEX_WAKE | scope, INT_MAX, NULL, NULL, 0);
}

/* Changes the word and wakes all who wait on it. */
static inline void futex_post(uint32_t *word, enum futex_scope scope)
{
	__atomic_fetch_add(word, 1, __ATOMIC_SEQ_CST);
	futex_wake(word, scope);
}

#endif
