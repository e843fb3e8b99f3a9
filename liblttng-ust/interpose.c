/*
 * Wrappers for the calls that change what threads cache, or that refuse a process with threads.
 * They take effect where this library precedes libc, as it does when a program links to it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "liblttng-ust/control/control.h"
#include "liblttng-ust/init.h"
#include "liblttng-ust/thread.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

/* clang-format off */
#define WRAPPED(X) \
	X(setuid) X(seteuid) X(setreuid) X(setresuid) X(setgid) X(setegid) X(setregid) \
	X(setresgid) X(unshare) X(setns) X(prctl) X(pthread_setname_np) X(daemon)
#define DECLARE(name) static __typeof__(name) *next_##name;
/* clang-format on */

WRAPPED(DECLARE)

/* Looked up at start, since dlsym() is unsafe after fork(); earlier callers do it themselves. */
#define LOOK_UP(name) next_##name = (__typeof__(name) *)look_up(#name);
#define NEXT(name) (next_##name ? next_##name : (interpose_init(), next_##name))

/* Where libc comes first nothing follows us, yet dlsym() on our handle still finds a wrapper. */
static void *look_up(const char *name)
{
	void *next = dlsym(RTLD_NEXT, name);

	return next ? next : dlsym(RTLD_DEFAULT, name);
}

void interpose_init(void)
{
	WRAPPED(LOOK_UP)
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are parenthesised lists. */
#define DEFINE_WRAPPER(name, parameters, arguments) \
	EXPORT int name parameters \
	{ \
		int result = NEXT(name) arguments; \
		thread_invalidate_all(); \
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
	result = NEXT(prctl)(option, words[0], words[1], words[2], words[3]);
	if (option == PR_SET_NAME)
		thread_invalidate_all();
	return result;
}

/* The parent ends at once, and per-process buffers that the child inherited go with it. */
EXPORT int daemon(int keep_folder, int keep_streams)
{
	int result = NEXT(daemon)(keep_folder, keep_streams);
	int saved_errno = errno;

	if (!result)
		control_await_registration();
	errno = saved_errno;
	return result;
}

/* A vfork() child has no threads to ask aside, and must leave its parent's alone. */
static bool step_aside_if(bool needed)
{
	int saved_errno = errno;

	if (!needed || this_thread.shared_vm_depth)
		return false;
	control_step_aside();
	errno = saved_errno;
	return true;
}

static int come_back(bool stepped_aside, int result)
{
	int saved_errno = errno;

	thread_invalidate_all();
	if (stepped_aside)
		control_resume();
	errno = saved_errno;
	return result;
}

EXPORT int unshare(int flags)
{
	bool aside =
		step_aside_if(flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM));

	return come_back(aside, NEXT(unshare)(flags));
}

/* Type 0 stands for whatever the descriptor refers to. */
EXPORT int setns(int fd, int type)
{
	bool aside = step_aside_if(!type || (type & (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWTIME)));

	return come_back(aside, NEXT(setns)(fd, type));
}
