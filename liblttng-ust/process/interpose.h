/* What the wrappers of interpose.c ask of the tracer, from whichever library holds them. */
#ifndef LIBLTTNG_UST_PROCESS_INTERPOSE_H
#define LIBLTTNG_UST_PROCESS_INTERPOSE_H

#include <linux/filter.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/compiler.h"

/* The calling thread's IDs or namespaces may have changed. These all keep errno. */
EXPORT void lttng_ust_private_identity_changed(void);
EXPORT void lttng_ust_private_thread_named(pid_t tid, const char *name);

/* Around a call that needs a single thread. The second follows if the first returned true. */
EXPORT bool lttng_ust_private_step_aside(void);
EXPORT void lttng_ust_private_resume(void);

EXPORT void lttng_ust_private_await_registration(void);

/* mlockall() has found too much memory for its limit. */
EXPORT void lttng_ust_private_locking_failed(void);

/*
 * Around a call that installs a seccomp filter or announces one. The first is given the filter only
 * if it will bind our threads too, and the second follows only a success.
 */
EXPORT void lttng_ust_private_before_sandbox(const struct sock_fprog *for_all_threads);
EXPORT void lttng_ust_private_after_sandbox(const struct sock_fprog *filter);

/* Marks each library that has the wrappers. */
extern EXPORT const char lttng_ust_private_wrappers;

/* Finds the wrapped functions now, since dlsym() is unsafe after fork(). */
void interpose_init(void);

/* clang-format off */
#define EACH_WRAPPER_IN_C(X) \
	X(mlockall) \
	X(setuid) X(seteuid) X(setreuid) X(setresuid) X(setgid) X(setegid) X(setregid) \
	X(setresgid) X(unshare) X(setns) X(prctl) X(pthread_setname_np) X(daemon) X(syscall) \
	X(clone)
#define EACH_WRAPPER(X) EACH_WRAPPER_IN_C(X) X(vfork)
#define WRAPPER_IDX(name) WRAPPER_##name,
enum { EACH_WRAPPER(WRAPPER_IDX) WRAPPER_COUNT };
/* clang-format on */

struct wrapper {
	const char *name;
	uintptr_t own;
	uintptr_t next; /* the function that it stands for */
};

void interpose_list(struct wrapper wrappers[WRAPPER_COUNT]);

#endif
