/* What the tracer knows of the program's seccomp filters. Served by liblttng-ust-common. */
#ifndef COMMON_BASE_SANDBOX_H
#define COMMON_BASE_SANDBOX_H

#include <linux/filter.h>
#include <stdbool.h>

#include "common/base/compiler.h"

/*
 * Whether the program has installed a filter, or has said that it will. From then on, fork() and
 * events make only the system calls that lttng-ust-sandbox(7) lists.
 */
EXPORT bool lttng_ust_private_is_sandboxed(void);

/* For rarer work: false if a filter that we saw may answer this SYS_* call with a signal. */
EXPORT bool lttng_ust_private_sandbox_permits(long call);

static inline bool sandbox_permits_all(const long *calls, size_t count)
{
	while (count && lttng_ust_private_sandbox_permits(calls[count - 1]))
		count--;
	return !count;
}

#define SANDBOX_PERMITS(...) \
	sandbox_permits_all((const long[]){__VA_ARGS__}, ARRAY_SIZE(((const long[]){__VA_ARGS__})))

/* `filter` may be NULL. Makes no system call. */
EXPORT void lttng_ust_private_sandbox_enter(const struct sock_fprog *filter);

/* Whether the filter would answer this call with a signal, for some arguments. */
EXPORT bool lttng_ust_private_filter_may_kill(const struct sock_fprog *filter, long call);

#endif
