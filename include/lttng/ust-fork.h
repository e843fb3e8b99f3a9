/*
 * Telling the tracer of changes that it cannot see. See lttng_ust_before_fork(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_FORK_H
#define LTTNG_UST_FORK_H

#include <signal.h>
#include <sys/select.h> /* sigset_t, also in strict ISO C */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Around a raw clone that makes a new process. fork() and daemon() need none of this. */
void lttng_ust_before_fork(sigset_t *mask);
void lttng_ust_after_fork_child(sigset_t *mask);
void lttng_ust_after_fork_parent(sigset_t *mask);

/* Around a call whose child borrows this thread's memory and TLS, as posix_spawn()'s does. */
void lttng_ust_shared_vm_begin(void);
void lttng_ust_shared_vm_end(void);

/* Each makes every thread read its contexts again. */
void lttng_ust_after_unshare(void);
void lttng_ust_after_setns(void);
void lttng_ust_after_setuid(void);
void lttng_ust_after_seteuid(void);
void lttng_ust_after_setreuid(void);
void lttng_ust_after_setresuid(void);
void lttng_ust_after_setgid(void);
void lttng_ust_after_setegid(void);
void lttng_ust_after_setregid(void);
void lttng_ust_after_setresgid(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
