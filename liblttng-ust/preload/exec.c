/*
 * liblttng-ust-exec: tells the recorder of each program that is started without its preloads.
 *
 * The recorder adds this library to whatever else it preloads. Putting them back would change an
 * environment that the program chose. The wrappers run after vfork(), so they allocate nothing.
 */
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/libraries.h"
#include "common/wire/messages.h"
#include "liblttng-ust/control/recorder.h"
#include "liblttng-ust/own/next.h"

/* A list of up to this many words, with its NULL and an environment, reaches libc's own function.
 */
#define FEW 12

/* clang-format off */
#define EACH_STARTER(X) \
	X(execl) X(execle) X(execlp) X(execv) X(execve) X(execveat) X(execvp) X(execvpe) \
	X(fexecve) X(popen) X(posix_spawn) X(posix_spawnp) X(system)
#define DEFINE_NEXT(name) static __typeof__(name) *next_##name(void) { return NEXT(name); }
#define FIND_NEXT(name) next_##name();
/* clang-format on */

EACH_STARTER(DEFINE_NEXT)

/* dlsym() is unsafe after fork(). */
__attribute__((constructor)) static void find_all(void)
{
	EACH_STARTER(FIND_NEXT)
}

static bool drops_preloads(char *const *environment)
{
	bool drops = true;

	for (; environment && *environment; environment++) {
		/* This keeps a descendant out on purpose. */
		if (!strcmp(*environment, WIRE_ADDRESS_VARIABLE "="))
			return false;
		if (!strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")))
			drops = !strstr(*environment, EXEC_LIBRARY);
	}
	return drops;
}

static NOINLINE void tell(enum log_verdict verdict, const char *program)
{
	const int saved_errno = errno;
	char line[LOG_MAX_LENGTH];

	snprintf(
		line, sizeof(line),
		"%c'%.300s' was started with an environment that lacks the recorder's LD_PRELOAD, "
		"so --with, --probe and --sdt miss it and its descendants; have '%.100s' pass that "
		"variable on",
		verdict, program ?: "", program_invocation_short_name);
	lttng_ust_private_recorder_tell(line);
	errno = saved_errno;
}

/* An exec that succeeds does not return, so the recorder is told first. */
#define START(program, environment, call, has_failed) \
	({ \
		const bool drops = drops_preloads(environment); \
		__typeof__(call) result; \
		if (drops) \
			tell(LOG_HOLDS, program); \
		result = call; \
		if (drops && (has_failed)) \
			tell(LOG_WITHDRAWN, program); \
		result; \
	})

#define EXEC(program, environment, call) START(program, environment, call, true)

EXPORT int execv(const char *path, char *const argv[])
{
	return EXEC(path, environ, next_execv()(path, argv));
}

EXPORT int execvp(const char *file, char *const argv[])
{
	return EXEC(file, environ, next_execvp()(file, argv));
}

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	return EXEC(path, envp, next_execve()(path, argv, envp));
}

EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	return EXEC(file, envp, next_execvpe()(file, argv, envp));
}

EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
	return EXEC(argv[0], envp, next_fexecve()(fd, argv, envp));
}

EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
	return EXEC(*path ? path : argv[0], envp, next_execveat()(fd, path, argv, envp, flags));
}

EXPORT int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
		       const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
	return START(path, envp, next_posix_spawn()(pid, path, actions, attributes, argv, envp),
		     result != 0);
}

EXPORT int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
			const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
	return START(file, envp, next_posix_spawnp()(pid, file, actions, attributes, argv, envp),
		     result != 0);
}

EXPORT int system(const char *command)
{
	return START(command, environ, next_system()(command), !command || result == -1);
}

EXPORT FILE *popen(const char *command, const char *mode)
{
	return START(command, environ, next_popen()(command, mode), !result);
}

typedef int list_function(const char *path, const char *first, ...);

static size_t length_of(const char *word, va_list rest)
{
	size_t length = 0;
	va_list copy;

	va_copy(copy, rest);
	for (; word; word = va_arg(copy, const char *))
		length++;
	va_end(copy);
	return length;
}

/* A short list goes to the function that was called, where a probe may wait for it. */
static int exec_list(list_function *next, const char *path, const char *first, va_list rest)
{
	const size_t length = length_of(first, rest);
	char *words[length + FEW];
	char **envp = environ;

	memset(words, 0, sizeof(words));
	words[0] = (char *)first;
	for (size_t i = 1; i <= length; i++)
		words[i] = va_arg(rest, char *);
	if (next == next_execle())
		words[length + 1] = (char *)(envp = va_arg(rest, char **));
	if (length + 2 > FEW)
		return EXEC(path, envp,
			    (next == next_execlp() ? next_execvpe() : next_execve())(path, words,
										     envp));
	return EXEC(path, envp,
		    next(path, words[0], words[1], words[2], words[3], words[4], words[5], words[6],
			 words[7], words[8], words[9], words[10], words[11]));
}

#define DEFINE_LIST_WRAPPER(name) \
	EXPORT int name(const char *path, const char *first, ...) \
	{ \
		va_list rest; \
		int result; \
		va_start(rest, first); \
		result = exec_list(next_##name(), path, first, rest); \
		va_end(rest); \
		return result; \
	}

DEFINE_LIST_WRAPPER(execl)
DEFINE_LIST_WRAPPER(execle)
DEFINE_LIST_WRAPPER(execlp)
