#include "cli/attach/target.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "binary/binary.h"
#include "cli/attach/borrow.h"
#include "cli/attach/proc.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/base/libraries.h"

#define RESTART "start it under `lttng-ust record` instead"
#define AS_ROOT "attach as root, or " RESTART

/* The agent of a recorder that has just gone needs a moment to take its probes out. */
#define LEAVING_MS 3000
#define POLL_MS 10

bool target_refuse(struct target *target, char *problem, const char *advice)
{
	target->problem = problem;
	target->advice = must(strdup(advice));
	return false;
}

static int64_t status_of(const struct target *target, const char *key)
{
	return proc_status(target->pid, key, 0, 10);
}

static bool check_state(struct target *target)
{
	const char state = proc_state(target->pid);
	const int64_t leader = status_of(target, "Tgid"), debugger = status_of(target, "TracerPid");

	if (!state || state == 'X')
		return target_refuse(target, format("there is no such process"),
				     "`pgrep NAME` finds a program's process ID");
	if (target->pid == getpid())
		return target_refuse(target, format("that is this command"), "name another");
	if (leader != target->pid)
		return target_refuse(target, format("it is a thread of process %d", (int)leader),
				     "name that process");
	if (state == 'Z')
		return target_refuse(target, format("it has ended, or its main thread has"),
				     RESTART);
	if (debugger > 0)
		return target_refuse(target,
				     format("a debugger, process %d, is tracing it", (int)debugger),
				     "detach the debugger first");
	return state != 'T' ||
	       target_refuse(target, format("it is stopped"), "continue it with SIGCONT first");
}

static long yama_scope(void)
{
	char *text = proc_text(getpid(), "root/proc/sys/kernel/yama/ptrace_scope");
	const long scope = strtol(text, NULL, 10);

	free(text);
	return scope;
}

static bool explain_denial(struct target *target, int error)
{
	const int64_t real = status_of(target, "Uid"),
		      effective = proc_status(target->pid, "Uid", 1, 10);
	const long scope = yama_scope();

	if (error != -EACCES && error != -EPERM)
		return target_refuse(
			target, format("its memory cannot be read: %s", strerror(-error)), RESTART);
	if (geteuid() && (real != geteuid() || effective != geteuid()))
		return target_refuse(target,
				     format("it belongs to another user, ID %u",
					    (unsigned int)(real != geteuid() ? real : effective)),
				     "attach as that user, or as root");
	if (scope)
		return target_refuse(
			target, format("Yama forbids it: kernel.yama.ptrace_scope is %ld", scope),
			scope < 3 ? "run `sudo sysctl kernel.yama.ptrace_scope=0`, " AS_ROOT
				  : RESTART);
	if (!geteuid())
		return target_refuse(target,
				     format("this command lacks the capability CAP_SYS_PTRACE"),
				     "give it that, or " RESTART);
	return target_refuse(target,
			     format("it has changed its user or its privileges, or has made itself "
				    "undumpable"),
			     AS_ROOT);
}

/* A filter that we are under too, as a container's is, evidently allows what a program needs. */
static bool check_sandbox(struct target *target)
{
	const struct pids threads = proc_threads(target->pid);
	const int64_t our_mode = proc_status(getpid(), "Seccomp", 0, 10);
	const int64_t our_count = proc_status(getpid(), "Seccomp_filters", 0, 10);
	bool is_free = true;

	for (size_t i = 0; i < threads.count; i++) {
		const int64_t mode = proc_status(threads.items[i], "Seccomp", 0, 10);

		is_free &= mode <= 0 ||
			   (mode == our_mode &&
			    proc_status(threads.items[i], "Seccomp_filters", 0, 10) <= our_count);
	}
	free(threads.items);
	return is_free ||
	       target_refuse(target,
			     format("it is in a seccomp sandbox, which could kill it for the calls "
				    "that an attach makes"),
			     "attach from inside its container, or " RESTART);
}

static bool is_go(pid_t pid)
{
	char *path = format("/proc/%d/exe", pid);
	struct probe_binary *binary;
	struct probe_problem unused;
	const bool result = !probe_binary_open(path, &binary, &unused) && binary->is_go;

	probe_binary_close(binary);
	free(path);
	return result;
}

static bool check_program(struct target *target)
{
	const struct space *space = &target->space;

	for (size_t i = 0; i < space->module_count; i++) {
		const struct module *module = &space->modules[i];

		if (module_symbol(space, module, "__tsan_init") ||
		    module_is_named(module, "vgpreload"))
			return target_refuse(target,
					     format("it runs under ThreadSanitizer or valgrind"),
					     RESTART);
		if (!target->libc && module_symbol(space, module, "gnu_get_libc_version"))
			target->libc = module;
	}
	if (!target->libc)
		return target_refuse(
			target,
			format("it is a static program, a 32-bit one, or does not use glibc"),
			"only a program that is linked with the shared glibc can load the tracer");
	if (!module_symbol(space, target->libc, "dlopen"))
		return target_refuse(target, format("its glibc is older than 2.34"), RESTART);
	return !is_go(target->pid) ||
	       target_refuse(target, format("it is a Go program, whose stacks cannot be borrowed"),
			     RESTART);
}

static bool check_library(struct target *target, const char *library)
{
	char *inside = format("root%s", library);
	const bool is_seen = proc_shares(target->pid, inside, library);

	free(inside);
	return is_seen ||
	       target_refuse(
		       target, format("it is in a container or chroot that cannot see %s", library),
		       "mount that folder there at the same path, or install the tracer inside "
		       "and attach from there");
}

static bool is_our_build(const struct target *target, const struct module *module, const char *path)
{
	unsigned char theirs[BUILD_ID_SIZE];
	struct probe_binary *binary;
	struct probe_problem unused;
	const void *ours = NULL;
	size_t size = 0;
	bool is_same;

	module_build_id(&target->space, module, theirs);
	if (!probe_binary_open(path, &binary, &unused))
		ours = elf_file_build_id(&binary->file, &size);
	is_same = ours && size && size <= BUILD_ID_SIZE ? !memcmp(theirs, ours, size)
							: !strcmp(module->path, path);
	probe_binary_close(binary);
	return is_same;
}

/* What it has loaded of a tracer would serve the rest of ours, so it must be of the same build. */
static bool check_tracer(struct target *target, const char *library)
{
	const int folder_length = (int)(basename(library) - library);

	for (size_t i = 0; i < target->space.module_count; i++) {
		const struct module *module = &target->space.modules[i];
		const int idx = tracer_library_idx(basename(module->path));
		char *ours;
		bool is_ours;

		if (idx < 0 || !strcmp(tracer_libraries[idx], DL_LIBRARY))
			continue;
		ours = format("%.*s%s", folder_length, library, tracer_libraries[idx]);
		is_ours = is_our_build(target, module, ours);
		free(ours);
		if (!is_ours)
			return target_refuse(
				target,
				format("it has loaded LTTng-UST, or another release of this "
				       "tracer: %s",
				       module->path),
				"use the tools of that tracer, or " RESTART);
	}
	return true;
}

bool target_has_agent(pid_t pid)
{
	const struct pids threads = proc_threads(pid);
	bool found = false;

	for (size_t i = 0; i < threads.count && !found; i++) {
		char *name = proc_name(threads.items[i]);

		found = !strcmp(name, AGENT_THREAD_NAME);
		free(name);
	}
	free(threads.items);
	return found;
}

static bool check_alone(struct target *target)
{
	for (int waited_ms = 0; target_has_agent(target->pid); waited_ms += POLL_MS) {
		if (waited_ms >= LEAVING_MS)
			return target_refuse(target, format("another recorder is attached to it"),
					     "end that one first");
		poll(NULL, 0, POLL_MS);
	}
	return true;
}

bool target_open(struct target *target, pid_t pid, const char *library)
{
	int error;

	*target = (struct target){.pid = pid, .name = proc_name(pid), .space.memory = -1};
	if (!check_state(target))
		return false;
	error = space_open(&target->space, pid);
	if (error)
		return explain_denial(target, error);
	return check_program(target) && check_sandbox(target) && check_tracer(target, library) &&
	       check_library(target, library) && borrow_check(target) && check_alone(target);
}

void target_close(struct target *target)
{
	space_close(&target->space);
	free(target->name);
	free(target->problem);
	free(target->advice);
}

void target_explain(const struct target *target)
{
	cli_message("cannot attach to process %d%s%s%s: %s; %s", target->pid,
		    *target->name ? " (" : "", target->name, *target->name ? ")" : "",
		    target->problem, target->advice);
}
