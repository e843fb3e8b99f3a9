/*
 * Wrappers for the calls that change what threads cache, or that refuse a process with threads.
 * They take effect only in a library that precedes libc. The tracer does when a program links to
 * it; a preloaded library does, but the tracer that it brings in does not. So each has a copy.
 */
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "liblttng-ust/own/next.h"
#include "liblttng-ust/process/interpose.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

/* clang-format off */
#define WRAPPED(X) \
	X(setuid) X(seteuid) X(setreuid) X(setresuid) X(setgid) X(setegid) X(setregid) \
	X(setresgid) X(unshare) X(setns) X(prctl) X(pthread_setname_np) X(daemon)
#define DEFINE_NEXT(name) static __typeof__(name) *next_##name(void) { return NEXT(name); }
#define FIND_NEXT(name) next_##name();
/* clang-format on */

WRAPPED(DEFINE_NEXT)

__attribute__((constructor)) void interpose_init(void)
{
	WRAPPED(FIND_NEXT)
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
DEFINE_WRAPPER(pthread_setname_np, (pthread_t thread, const char *name), (thread, name))

EXPORT int prctl(int option, ...)
{
	unsigned long words[4];
	va_list args;
	int result;

	va_start(args, option);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = va_arg(args, unsigned long);
	va_end(args);
	result = next_prctl()(option, words[0], words[1], words[2], words[3]);
	if (option == PR_SET_NAME)
		lttng_ust_private_identity_changed();
	return result;
}

/* The parent ends at once, and per-process buffers that the child inherited go with it. */
EXPORT int daemon(int keep_folder, int keep_streams)
{
	int result = next_daemon()(keep_folder, keep_streams);

	if (!result)
		lttng_ust_private_await_registration();
	return result;
}

static int come_back(bool stepped_aside, int result)
{
	lttng_ust_private_identity_changed();
	if (stepped_aside)
		lttng_ust_private_resume();
	return result;
}

EXPORT int unshare(int flags)
{
	bool aside = (flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM)) &&
		     lttng_ust_private_step_aside();

	return come_back(aside, next_unshare()(flags));
}

/* Type 0 stands for whatever the descriptor refers to. */
EXPORT int setns(int fd, int type)
{
	bool aside = (!type || (type & (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWTIME))) &&
		     lttng_ust_private_step_aside();

	return come_back(aside, next_setns()(fd, type));
}
