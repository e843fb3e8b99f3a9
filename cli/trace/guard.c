#include "cli/trace/guard.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/status.h"

volatile sig_atomic_t guard_is_armed;

static void on_crash(int signal_number)
{
	static const char message[] =
		"lttng-ust: the trace is damaged in a way that libbabeltrace2 cannot survive\n";

	if (guard_is_armed && write(STDERR_FILENO, message, sizeof(message) - 1) > 0)
		_exit(CLI_FAILED);
	raise(signal_number);
}

static void catch_crashes(void)
{
	static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGTRAP};
	/* Deeply nested metadata overflows the ordinary stack. */
	static char stack[65536];
	const struct sigaction action = {.sa_handler = on_crash,
					 .sa_flags = SA_ONSTACK | SA_RESETHAND};

	sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)}, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &action, NULL);
}

/* The library allocates a sequence's elements before it reads them, whatever length it finds. */
static void limit_memory(void)
{
	rlim_t half = (rlim_t)sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
	struct rlimit data;

	/* A sanitizer maps far more than that for itself. */
	if (dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"))
		return;
	if (!getrlimit(RLIMIT_DATA, &data) && data.rlim_cur > half) {
		data.rlim_cur = half;
		setrlimit(RLIMIT_DATA, &data);
	}
}

void guard_install(void)
{
	struct rlimit files;

	catch_crashes();
	limit_memory();
	/* Each stream keeps its file open. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}
