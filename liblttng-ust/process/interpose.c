/*
 * Wrappers for the calls that change what threads cache, that refuse a process with threads, or
 * that start a sandbox. The loader puts them into effect only in a library that precedes libc. The
 * tracer does when a program links to it; a preloaded library does, but the tracer that it brings
 * in does not. So each has a copy. For the other ways in, see rebind.c.
 */
#include <errno.h>
#include <linux/nsfs.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <lttng/ust-fork.h>

#include "common/base/landmark.h"
#include "common/base/process.h"
#include "common/base/sandbox.h"
#include "liblttng-ust/own/next.h"
#include "liblttng-ust/process/interpose.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

#define MAX_ARGUMENTS 6

const char lttng_ust_private_wrappers = 0;

/* clang-format off */
#define DEFINE_NEXT(name) static __typeof__(name) *next_##name(void) { return NEXT(name); }
#define FIND_NEXT(name) next_##name();
/* clang-format on */

EACH_WRAPPER(DEFINE_NEXT)

__attribute__((constructor)) void interpose_init(void)
{
	EACH_WRAPPER(FIND_NEXT)
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are parenthesised lists. */
#define DEFINE_WRAPPER(name, parameters, arguments) \
	EXPORT int name parameters \
	{ \
		int result = next_##name() arguments; \
		lttng_ust_private_identity_changed(); \
		return result; \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_WRAPPER(setuid, (uid_t id), (id))
DEFINE_WRAPPER(seteuid, (uid_t id), (id))
DEFINE_WRAPPER(setreuid, (uid_t real, uid_t effective), (real, effective))
DEFINE_WRAPPER(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
DEFINE_WRAPPER(setgid, (gid_t id), (id))
DEFINE_WRAPPER(setegid, (gid_t id), (id))
DEFINE_WRAPPER(setregid, (gid_t real, gid_t effective), (real, effective))
DEFINE_WRAPPER(setresgid, (gid_t real, gid_t effective, gid_t saved), (real, effective, saved))

EXPORT int pthread_setname_np(pthread_t thread, const char *name)
{
	const int error = next_pthread_setname_np()(thread, name);

	if (!error)
		lttng_ust_private_thread_named(thread_id_of(thread), name);
	return error;
}

/* With these flags the child borrows the caller's thread-local storage, as one of vfork() does. */
EXPORT int clone(int (*start)(void *), void *stack, int flags, void *argument, ...)
{
	const bool borrows =
		(flags & (CLONE_VM | CLONE_VFORK | CLONE_SETTLS)) == (CLONE_VM | CLONE_VFORK);
	void *words[3];
	va_list args;
	int child;

	va_start(args, argument);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = va_arg(args, void *);
	va_end(args);
	if (borrows)
		lttng_ust_shared_vm_begin();
	child = next_clone()(start, stack, flags, argument, words[0], words[1], words[2]);
	if (borrows)
		lttng_ust_shared_vm_end();
	return child;
}

/* The parent ends at once, and per-process buffers that the child inherited go with it. */
EXPORT int daemon(int keep_folder, int keep_streams)
{
	int result = next_daemon()(keep_folder, keep_streams);

	if (!result)
		lttng_ust_private_await_registration();
	return result;
}

EXPORT int mlockall(int flags)
{
	const int result = next_mlockall()(flags);

	if (result && errno == ENOMEM)
		lttng_ust_private_locking_failed();
	return result;
}

/* What a system call needs of us. Programs make these through libc's functions or syscall(). */
struct watch {
	bool is_aside;
	bool changes_identity;
	struct landmark landmark;
	const char *new_name;
	bool starts_sandbox;
	const struct sock_fprog *filter;
};

/* Calls with no filter only ask whether the kernel has the feature. */
static void watch_filter(struct watch *watch, unsigned long filter, bool is_for_all_threads)
{
	watch->filter = (const struct sock_fprog *)filter;
	watch->starts_sandbox = watch->filter && watch->filter->filter;
	if (watch->starts_sandbox)
		lttng_ust_private_before_sandbox(is_for_all_threads ? watch->filter : NULL);
}

static void watch_strict_mode(struct watch *watch)
{
	static struct sock_filter kill = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL);
	static const struct sock_fprog nothing = {1, &kill};

	watch_filter(watch, (uintptr_t)&nothing, false);
}

static void watch_prctl(struct watch *watch, int option, const unsigned long *words)
{
	if (option == PR_SET_NAME) {
		watch->new_name = (const char *)words[0];
	} else if (option == PR_SET_NO_NEW_PRIVS) {
		watch->starts_sandbox = true;
		lttng_ust_private_before_sandbox(NULL);
	} else if (option == PR_SET_SECCOMP && words[0] == SECCOMP_MODE_FILTER) {
		watch_filter(watch, words[1], false);
	} else if (option == PR_SET_SECCOMP) {
		watch_strict_mode(watch);
	}
}

static void watch_seccomp(struct watch *watch, unsigned int operation, unsigned int flags,
			  unsigned long filter)
{
	if (operation == SECCOMP_SET_MODE_FILTER)
		watch_filter(watch, filter, flags & SECCOMP_FILTER_FLAG_TSYNC);
	else if (operation == SECCOMP_SET_MODE_STRICT && !flags)
		watch_strict_mode(watch);
}

static void watch_namespaces(struct watch *watch, bool needs_one_thread)
{
	watch->changes_identity = true;
	watch->is_aside = needs_one_thread && lttng_ust_private_step_aside();
}

/*
 * A type of 0 stands for whatever the descriptor refers to. It pays to ask: after entering a PID
 * namespace a process can start no thread, so ours could not come back.
 */
static void watch_setns(struct watch *watch, int fd, int types)
{
	const int saved_errno = errno;

	if (!types)
		types = SANDBOX_PERMITS(SYS_ioctl)
				? (int)next_syscall()(SYS_ioctl, fd, NS_GET_NSTYPE)
				: -1;
	errno = saved_errno;
	watch_namespaces(watch, types & (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWTIME));
	if (types & CLONE_NEWTIME)
		watch->landmark = lttng_ust_private_landmark_before_move();
}

static struct watch before_call(long call, const unsigned long *words)
{
	struct watch watch = {0};

	if (call == SYS_prctl)
		watch_prctl(&watch, (int)words[0], words + 1);
	else if (call == SYS_seccomp)
		watch_seccomp(&watch, words[0], words[1], words[2]);
	else if (call == SYS_unshare)
		watch_namespaces(&watch, words[0] & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND |
						     CLONE_VM));
	else
		watch_setns(&watch, (int)words[0], (int)words[1]);
	return watch;
}

static long after_call(const struct watch *watch, long result)
{
	lttng_ust_private_landmark_follow(watch->landmark);
	if (watch->changes_identity)
		lttng_ust_private_identity_changed();
	if (watch->is_aside)
		lttng_ust_private_resume();
	if (watch->new_name && result >= 0)
		lttng_ust_private_thread_named(gettid(), watch->new_name);
	if (watch->starts_sandbox && result >= 0)
		lttng_ust_private_after_sandbox(watch->filter);
	return result;
}

EXPORT int unshare(int flags)
{
	const struct watch watch = before_call(SYS_unshare, (unsigned long[MAX_ARGUMENTS]){flags});

	return (int)after_call(&watch, next_unshare()(flags));
}

EXPORT int setns(int fd, int type)
{
	const struct watch watch = before_call(SYS_setns, (unsigned long[MAX_ARGUMENTS]){fd, type});

	return (int)after_call(&watch, next_setns()(fd, type));
}

EXPORT int prctl(int option, ...)
{
	unsigned long words[5] = {option};
	struct watch watch;
	va_list args;

	va_start(args, option);
	for (size_t i = 1; i < ARRAY_SIZE(words); i++)
		words[i] = va_arg(args, unsigned long);
	va_end(args);
	watch = before_call(SYS_prctl, words);
	return (int)after_call(&watch,
			       next_prctl()(option, words[1], words[2], words[3], words[4]));
}

static NOINLINE long watched_syscall(long call, const unsigned long words[MAX_ARGUMENTS])
{
	const struct watch watch = before_call(call, words);

	return after_call(&watch, next_syscall()(call, words[0], words[1], words[2], words[3],
						 words[4], words[5]));
}

EXPORT long syscall(long call, ...)
{
	unsigned long words[MAX_ARGUMENTS];
	va_list args;

	va_start(args, call);
	for (size_t i = 0; i < MAX_ARGUMENTS; i++)
		words[i] = va_arg(args, unsigned long);
	va_end(args);
	if (call == SYS_prctl || call == SYS_seccomp || call == SYS_unshare || call == SYS_setns)
		return watched_syscall(call, words);
	return next_syscall()(call, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* The exported names stand for libc's functions where that comes first. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wmissing-attributes"

/* clang-format off */
#define DEFINE_OWN(name) static __typeof__(name) own_##name __attribute__((alias(#name)));
#define LIST(name) \
	wrappers[WRAPPER_##name] = \
		(struct wrapper){#name, (uintptr_t)own_##name, (uintptr_t)next_##name()};
/* clang-format on */

EACH_WRAPPER_IN_C(DEFINE_OWN)

/* In vfork.S, where there is one. */
extern __attribute__((visibility("hidden"), weak)) pid_t own_vfork(void);

void interpose_list(struct wrapper wrappers[WRAPPER_COUNT])
{
	EACH_WRAPPER(LIST)
}
