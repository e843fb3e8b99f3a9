#include "liblttng-ust/own/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/process.h"
#include "liblttng-ust/own/work.h"

/* Only the pages in use cost memory. */
#define STACK_BYTES (256 << 10)

#define THREAD_NAME_SUFFIX "-ust"

static size_t stack_bytes = STACK_BYTES;
static char process_name[WIRE_PROCNAME_SIZE];

/* glibc takes a thread's static storage out of its stack. */
static int add_thread_storage(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size, (void)unused;
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		if (object->dlpi_phdr[i].p_type == PT_TLS)
			stack_bytes += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
	}
	return 0;
}

void own_threads_init(void)
{
	dl_iterate_phdr(add_thread_storage, NULL);
}

void own_thread_process_name(char name[WIRE_PROCNAME_SIZE])
{
	if (process_name[0])
		memcpy(name, process_name, sizeof(process_name));
	else
		syscall(SYS_prctl, PR_GET_NAME, name);
}

/* The state dump's `procname` context is this name, as it is with LTTng-UST. */
static void take_name(void)
{
	char name[sizeof(process_name)] = {0};
	const size_t length = strnlen(process_name, sizeof(name) - sizeof(THREAD_NAME_SUFFIX));

	memcpy(mempcpy(name, process_name, length), THREAD_NAME_SUFFIX, sizeof(THREAD_NAME_SUFFIX));
	syscall(SYS_prctl, PR_SET_NAME, name);
}

static void *thread_main(void *argument)
{
	struct own_thread *thread = argument;
	OWN_WORK;

	__atomic_store_n(&thread->tid, gettid(), __ATOMIC_RELAXED);
	take_name();
	thread->run();
	return NULL;
}

void own_thread_note_process_name(void)
{
	syscall(SYS_prctl, PR_GET_NAME, process_name);
}

void own_thread_note_main_name(void)
{
	const long fd = syscall(SYS_openat, AT_FDCWD, "/proc/self/comm", O_RDONLY | O_CLOEXEC);
	char name[sizeof(process_name)] = {0};
	long length;

	if (fd < 0)
		return;
	length = syscall(SYS_read, fd, name, sizeof(name));
	syscall(SYS_close, fd);
	if (length > 0) {
		name[length - 1] = '\0';
		memcpy(process_name, name, sizeof(name));
	}
}

int own_thread_start(struct own_thread *thread, void (*run)(void))
{
	pthread_attr_t attributes;
	sigset_t all, old;
	int error;

	*thread = (struct own_thread){.run = run};
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, stack_bytes);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(&thread->id, &attributes, thread_main, thread);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	pthread_attr_destroy(&attributes);
	__atomic_store_n(&thread->is_started, !error, __ATOMIC_RELAXED);
	return -error;
}

void own_thread_join(struct own_thread *thread)
{
	sigset_t pending;
	int cancel_state;

	if (!thread->is_started)
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_join(thread->id, NULL);
	pthread_setcancelstate(cancel_state, NULL);
	/* The join ends a little before the thread does. */
	while (thread_cpu_ns(thread->tid) >= 0)
		syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0,
			&(struct timespec){.tv_nsec = 20000}, NULL);
	/* This takes the lock under which the kernel removes it from its group. */
	sigpending(&pending);
	*thread = (struct own_thread){0};
}

bool own_thread_is_current(const struct own_thread *thread)
{
	return __atomic_load_n(&thread->tid, __ATOMIC_RELAXED) == gettid();
}

/* For kernels before 5.9. Closing in a table of our own does nothing to the application's. */
static int unshare_and_close_from(int first)
{
	char entries[1024] __attribute__((aligned(8)));
	long size;
	int folder;

	if (syscall(SYS_unshare, CLONE_FILES))
		return -errno;
	syscall(SYS_close, STDIN_FILENO);
	folder = (int)syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/fd", O_RDONLY | O_DIRECTORY);
	if (folder < 0)
		return -errno;
	while ((size = syscall(SYS_getdents64, folder, entries, sizeof(entries))) > 0) {
		for (long off = 0; off < size;) {
			const struct dirent64 *entry = (const struct dirent64 *)(entries + off);
			const long fd = strtol(entry->d_name, NULL, 10);

			if (fd >= first && fd != folder)
				syscall(SYS_close, fd);
			off += entry->d_reclen;
		}
	}
	syscall(SYS_close, folder);
	return size < 0 ? -errno : 0;
}

int own_thread_leave_descriptors(bool keep_stderr)
{
	if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE)) {
		const int error = unshare_and_close_from(STDERR_FILENO + 1);

		if (error)
			return error;
	}
	/* What we log goes to number 2, which must never be a socket. Writes to these fail. */
	syscall(SYS_close, STDIN_FILENO);
	if (syscall(SYS_epoll_create1, 0) < 0)
		return -errno;
	syscall(SYS_dup3, STDIN_FILENO, STDOUT_FILENO, 0);
	if (!keep_stderr || syscall(SYS_fcntl, STDERR_FILENO, F_GETFD) < 0)
		own_thread_drop_stderr();
	return 0;
}

void own_thread_drop_stderr(void)
{
	syscall(SYS_dup3, STDIN_FILENO, STDERR_FILENO, 0);
}
