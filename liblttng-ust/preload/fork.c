/*
 * liblttng-ust-fork. The tracer follows fork() unaided, and it wraps the calls that change a
 * thread's IDs or namespaces. But its wrappers only count if it is loaded ahead of the C library,
 * which it is not when a plugin or an agent brings it in. These do.
 */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include <lttng/ust-fork.h>

#include "liblttng-ust/preload/helper.h"

#define WRAP(function, parameters, ...) \
	EXPORT int function parameters \
	{ \
		int result = NEXT(function)(__VA_ARGS__); \
		int saved_errno = errno; \
\
		lttng_ust_after_##function(); \
		errno = saved_errno; \
		return result; \
	}

WRAP(setuid, (uid_t id), id)
WRAP(setgid, (gid_t id), id)
WRAP(seteuid, (uid_t id), id)
WRAP(setegid, (gid_t id), id)
WRAP(setreuid, (uid_t real, uid_t effective), real, effective)
WRAP(setregid, (gid_t real, gid_t effective), real, effective)
WRAP(setresuid, (uid_t real, uid_t effective, uid_t saved), real, effective, saved)
WRAP(setresgid, (gid_t real, gid_t effective, gid_t saved), real, effective, saved)
WRAP(setns, (int fd, int type), fd, type)
WRAP(unshare, (int flags), flags)
