/* lttng-ust doctor: what stands between this machine, or a program, and a trace. */
#include "config.h"

#include <dirent.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <lttng/marker/abi.h>
#include <lttng/ust-clock.h>

#include "cli/attach/target.h"
#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/commands/commands.h"
#include "cli/loader/libraries.h"
#include "cli/loader/linkage.h"
#include "cli/loader/loader.h"
#include "cli/loader/print.h"
#include "common/base/libraries.h"
#include "common/base/processor.h"
#include "common/ring/ring.h"

enum grade {
	GRADE_OK,
	GRADE_NOTE,    /* tracing works, but not in every way or not at full speed */
	GRADE_PROBLEM, /* events would be missed */
	GRADE_ADVICE,  /* what to do about the finding before it */
};

struct doctor {
	char *folder;      /* of our libraries */
	enum maker tracer; /* of the library that the program would load */
	bool has_program;
	bool has_problem;
};

__attribute__((format(printf, 3, 4))) static void say(struct doctor *doctor, enum grade grade,
						      const char *format, ...)
{
	static const char *const labels[] = {"ok       ", "note     ", "PROBLEM  ", "         -> "};
	char line[3 * PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	print_escaped(labels[grade], line);
	doctor->has_problem |= grade == GRADE_PROBLEM;
}

static void advise_library_path(struct doctor *doctor)
{
	say(doctor, GRADE_ADVICE,
	    "`lttng-ust record` makes it load this tracer; elsewhere, set LD_LIBRARY_PATH=%s",
	    doctor->folder);
}

static const char *name_of(enum maker maker)
{
	return maker == MAKER_US ? "this tracer" : "LTTng-UST";
}

static void check_companion(struct doctor *doctor, const char *list)
{
	struct path path;

	if (loader_list_find(list, COMMON_LIBRARY, &path) && path.text[0] &&
	    maker_of(path.text) != doctor->tracer) {
		say(doctor, GRADE_PROBLEM, "it would mix that with %s, from another tracer",
		    path.text);
		advise_library_path(doctor);
	}
}

static void check_symbols(struct doctor *doctor, const char *program)
{
	struct words missing = {0};

	linkage_missing_symbols(program, &missing);
	if (missing.count) {
		say(doctor, GRADE_PROBLEM, "it would stop at an undefined symbol: %s%s",
		    missing.items[0], missing.count > 1 ? ", and others" : "");
		if (doctor->tracer == MAKER_US)
			say(doctor, GRADE_ADVICE, "rebuild that file on this release's headers");
		else
			advise_library_path(doctor);
	}
	words_fini(&missing);
}

/* A process gets one liblttng-ust.so.1: that of the first file to ask for it. */
static void check_rival(struct doctor *doctor, const char *library)
{
	char *list = loader_list(library, "");
	struct path path;
	const enum maker maker =
		loader_list_find(list, TRACER_LIBRARY, &path) ? maker_of(path.text) : MAKER_UNKNOWN;

	if (maker != MAKER_UNKNOWN && maker != doctor->tracer) {
		say(doctor, GRADE_PROBLEM, "%s is linked with %s (%s), but would get %s", library,
		    name_of(maker), path.text, name_of(doctor->tracer));
		say(doctor, GRADE_ADVICE,
		    "set LD_LIBRARY_PATH=%s, link all with one tracer, or give the library's "
		    "markers "
		    "a copy of lttng-marker.h",
		    doctor->folder);
	}
	free(list);
}

static void check_rivals(struct doctor *doctor, const char *list)
{
	struct words libraries = {0};

	loader_list_paths(list, &libraries);
	for (size_t i = 0; i < libraries.count; i++) {
		if (!after_prefix(strrchr(libraries.items[i], '/'), "/liblttng-ust"))
			check_rival(doctor, libraries.items[i]);
	}
	words_fini(&libraries);
}

static void check_markers(struct doctor *doctor, const char *name)
{
	if (doctor->tracer == MAKER_OTHER) {
		say(doctor, GRADE_NOTE, "its markers stay off on that tracer");
		return;
	}
	say(doctor, GRADE_OK, "%s has markers that need no tracer until they are recorded", name);
	say(doctor, GRADE_ADVICE,
	    "use `lttng-ust record`; for a session daemon, set " LTTNG_UST__MARKERS_VARIABLE
	    "=%s/" TRACER_LIBRARY,
	    doctor->folder);
}

static void check_libraries(struct doctor *doctor, const char *who, const char *list)
{
	struct path path = {""};

	if (!loader_list_find(list, TRACER_LIBRARY, &path) && doctor->has_program) {
		say(doctor, GRADE_NOTE, "%s is not linked with a tracer", who);
		say(doctor, GRADE_ADVICE,
		    "preload its provider if it has one, or use `lttng-ust record --probe`; "
		    "`lttng-ust list` shows what it offers");
		return;
	}
	if (!path.text[0]) {
		say(doctor, doctor->has_program ? GRADE_PROBLEM : GRADE_NOTE,
		    "%s would find no " TRACER_LIBRARY, who);
		advise_library_path(doctor);
		return;
	}
	doctor->tracer = maker_of(path.text);
	if (doctor->tracer == MAKER_US) {
		say(doctor, GRADE_OK, "%s would load this tracer: %s", who, path.text);
	} else {
		say(doctor, GRADE_NOTE, "%s would load LTTng-UST's tracer: %s", who, path.text);
		advise_library_path(doctor);
	}
	check_companion(doctor, list);
}

static void check_linkage(struct doctor *doctor, const char *name, const char *program)
{
	char *list = loader_list(program, "");
	const bool has_markers = linkage_has_markers(program, list);
	struct path path;
	const bool is_linked = loader_list_find(list, TRACER_LIBRARY, &path);

	if (is_linked || !has_markers)
		check_libraries(doctor, name, list);
	if (doctor->tracer != MAKER_UNKNOWN) {
		check_symbols(doctor, program);
		check_rivals(doctor, list);
	}
	if (has_markers && (!is_linked || doctor->tracer == MAKER_OTHER))
		check_markers(doctor, name);
	free(list);
}

static void check_capabilities(struct doctor *doctor, const char *program)
{
	if (getxattr(program, "security.capability", NULL, 0) <= 0)
		return;
	say(doctor, GRADE_PROBLEM,
	    "it has file capabilities, so for any user but root it ignores LD_LIBRARY_PATH and the "
	    "recorder");
	say(doctor, GRADE_ADVICE,
	    "grant them with systemd's AmbientCapabilities instead, or link it with the flags of "
	    "pkg-config and trace it with root's session daemon");
}

static void check_privileges(struct doctor *doctor, const char *program)
{
	struct stat status;

	if (stat(program, &status) || !((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
					(status.st_mode & S_ISGID && status.st_gid != getgid())))
		return;
	say(doctor, GRADE_PROBLEM, "it is setuid or setgid, so it ignores the recorder");
	say(doctor, GRADE_ADVICE, "run it as its owner, or trace it with root's session daemon");
}

/* False if it is no program at all. */
static bool check_program(struct doctor *doctor, const char *name)
{
	struct path path;
	struct probe_binary *binary = open_program(name, &path);

	if (!binary)
		return false;
	if (binary_needs_libraries(binary)) {
		check_linkage(doctor, name, path.text);
	} else {
		say(doctor, GRADE_PROBLEM, "%s is linked statically, so it can load no tracer",
		    name);
		say(doctor, GRADE_ADVICE, "link it without -static");
	}
	probe_binary_close(binary);
	check_privileges(doctor, path.text);
	check_capabilities(doctor, path.text);
	return true;
}

/* The C library stands for a program with no search path of its own. */
static void check_default_tracer(struct doctor *doctor)
{
	const struct path libc = path_of_object(gnu_get_libc_version());
	char *list = loader_list(libc.text, TRACER_LIBRARY);

	check_libraries(doctor, "a program", list);
	free(list);
}

/* The first line of a file that holds `part`, without its newline. */
static bool find_line(const char *file, const char *part, struct path *line)
{
	FILE *stream = fopen(file, "re");
	bool found = false;

	while (stream && !found && fgets(line->text, sizeof(line->text), stream))
		found = strstr(line->text, part);
	if (found)
		line->text[strcspn(line->text, "\n")] = '\0';
	if (stream)
		fclose(stream);
	return found;
}

/* 0 unless the folder's PID file names a session daemon that is alive. */
static long find_daemon(const char *home, const char *folder)
{
	struct path file, line;
	long pid;

	if (snprintf(file.text, sizeof(file.text), "%s%s/lttng-sessiond.pid", home, folder) >=
		    PATH_MAX ||
	    !find_line(file.text, "", &line))
		return 0;
	pid = strtol(line.text, NULL, 10);
	snprintf(file.text, sizeof(file.text), "/proc/%ld/comm", pid);
	return find_line(file.text, "lttng-sessiond", &line) ? pid : 0;
}

static void report_daemon(struct doctor *doctor, const char *whose, long pid, const char *library)
{
	const enum maker maker = library ? maker_of_mapped(pid, library) : MAKER_UNKNOWN;

	if (maker == MAKER_UNKNOWN) {
		say(doctor, GRADE_NOTE, "%s session daemon runs (PID %ld), on %s", whose, pid,
		    library ? library : "a library that this user cannot see");
		say(doctor, GRADE_ADVICE, library ? "restart it" : "run this command as its user");
		return;
	}
	say(doctor, maker == MAKER_US ? GRADE_OK : GRADE_NOTE,
	    "%s session daemon runs (PID %ld), on %s library: %s", whose, pid,
	    maker == MAKER_US ? "this tracer's" : "LTTng-UST's", library);
	if (doctor->tracer != MAKER_UNKNOWN && doctor->tracer != maker)
		say(doctor, doctor->has_program ? GRADE_PROBLEM : GRADE_NOTE,
		    "that daemon cannot trace a program that loads the other tracer");
	if (maker != MAKER_US)
		say(doctor, GRADE_ADVICE,
		    "restart it with LD_LIBRARY_PATH=%s, or use `lttng-ust record`, which needs "
		    "none",
		    doctor->folder);
	else if (doctor->tracer == MAKER_OTHER)
		say(doctor, GRADE_ADVICE, "start programs with LD_LIBRARY_PATH=%s", doctor->folder);
}

static void check_daemon(struct doctor *doctor, const char *whose, long pid)
{
	char *library = mapped_library(pid, "liblttng-ust-ctl.so");

	report_daemon(doctor, whose, pid, library);
	free(library);
}

/* False if no session daemon is installed. */
static bool read_tools_version(char version[64])
{
	/* NOLINTNEXTLINE(cert-env33-c) */
	FILE *output = popen("lttng-sessiond --version 2>/dev/null", "r");
	const bool has_line = output && fgets(version, 64, output);

	if (output)
		pclose(output);
	version[has_line ? strspn(version, "0123456789.") : 0] = '\0';
	return *version;
}

static void check_tools(struct doctor *doctor)
{
	char version[64];
	long minor;

	if (!read_tools_version(version))
		return;
	minor = strncmp(version, "2.", 2) ? 0 : strtol(version + 2, NULL, 10);
	if (minor == 13 || minor == LTTNG_TOOLS_MINOR) {
		say(doctor, GRADE_OK,
		    "lttng-sessiond is version %s, and this tracer's liblttng-ust-ctl.so.%d fits "
		    "it",
		    version, minor == 13 ? 5 : 6);
		return;
	}
	say(doctor, GRADE_NOTE,
	    "lttng-sessiond is version %s, and this build fits only 2.13 and 2.%d", version,
	    LTTNG_TOOLS_MINOR);
	if (minor == 15 || minor == 16)
		say(doctor, GRADE_ADVICE,
		    "build this tracer with ./configure --with-lttng-tools=2.%ld", minor);
	else
		say(doctor, GRADE_ADVICE, "use `lttng-ust record`, which needs no daemon");
}

static void check_daemons(struct doctor *doctor)
{
	const char *home = getenv("LTTNG_HOME") ? getenv("LTTNG_HOME") : getenv("HOME");
	const long system_pid = find_daemon("", "/var/run/lttng");
	const long user_pid = home ? find_daemon(home, "/.lttng") : 0;

	check_tools(doctor);
	if (system_pid)
		check_daemon(doctor, "root's", system_pid);
	if (user_pid)
		check_daemon(doctor, "your", user_pid);
	if (!system_pid && !user_pid)
		say(doctor, GRADE_OK, "no session daemon runs; `lttng-ust record` needs none");
}

/* True if it is on the other tracer, or on a file that has been replaced since. */
static bool check_process(struct doctor *doctor, long pid)
{
	char *library = mapped_library(pid, TRACER_LIBRARY), *file = format("/proc/%ld/comm", pid);
	const enum maker maker = library ? maker_of_mapped(pid, library) : MAKER_US;
	struct path name;
	const bool is_listed = maker != MAKER_US && find_line(file, "", &name);

	if (is_listed)
		say(doctor, GRADE_NOTE, "process %ld (%s) runs on %s: %s", pid, name.text,
		    maker == MAKER_OTHER ? "LTTng-UST" : "a tracer that cannot be read", library);
	free(file);
	free(library);
	return is_listed;
}

static void check_processes(struct doctor *doctor)
{
	DIR *processes = opendir("/proc");
	bool any = false;

	if (!processes)
		return;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		const long pid = strtol(entry->d_name, NULL, 10);

		any |= pid > 0 && check_process(doctor, pid);
	}
	closedir(processes);
	if (any)
		say(doctor, GRADE_ADVICE, "to move a process, restart it with LD_LIBRARY_PATH=%s",
		    doctor->folder);
	else
		say(doctor, GRADE_OK, "no process%s runs on LTTng-UST",
		    geteuid() ? " of yours" : "");
}

/* The kernel has rseq. Programs that inherit this environment may still go without. */
static void check_use_of_rseq(struct doctor *doctor)
{
	const char *tunables = getenv("GLIBC_TUNABLES");

	if (getenv("LTTNG_UST_WITHOUT_RSEQ"))
		say(doctor, GRADE_NOTE,
		    "LTTNG_UST_WITHOUT_RSEQ turns rseq off: events take the slower, portable path");
	else if (tunables && strstr(tunables, "glibc.pthread.rseq=0"))
		say(doctor, GRADE_NOTE,
		    "GLIBC_TUNABLES turns rseq off: events take the slower, portable path");
	else if (PROCESSOR_HAS_UNLOCKED_COMMIT && !ring_can_fence())
		say(doctor, GRADE_NOTE,
		    "rseq is usable, but membarrier(2) lacks its global form, as with nohz_full: "
		    "events keep the bus lock");
	else
		say(doctor, GRADE_OK, "rseq is usable: events take the fast path");
}

static void check_rseq(struct doctor *doctor)
{
	if (!PROCESSOR_HAS_RSEQ) {
		say(doctor, GRADE_NOTE,
		    "rseq is used only on x86-64 and aarch64: events take the portable path");
		return;
	}
	/* A kernel that has the call objects to these arguments. */
	if (syscall(SYS_rseq, NULL, 0, 0, 0) < 0 && errno == EINVAL) {
		check_use_of_rseq(doctor);
		return;
	}
	say(doctor, GRADE_NOTE, "rseq is not usable (%m): events take the slower, portable path");
	say(doctor, GRADE_ADVICE,
	    "use Linux 4.18 or later, outside any emulator, and let seccomp allow rseq(2)");
}

static void check_tsc(struct doctor *doctor)
{
	const char *problem = lttng_ust_trace_clock_tsc_problem();

	if (!problem) {
		say(doctor, GRADE_OK, "the TSC is usable: the default clock is monotonic-fast");
		return;
	}
	say(doctor, GRADE_NOTE, "the TSC is not usable: %s", problem);
	say(doctor, GRADE_ADVICE,
	    "the default clock is therefore monotonic, which is exact but makes events dearer");
}

static pid_t *pids;
static size_t pid_count;

static bool take_pids(const char *text)
{
	return words_add_pids(&pids, &pid_count, text);
}

static void check_attach(struct doctor *doctor, pid_t pid)
{
	char *library = format("%s/" PROBE_LIBRARY, doctor->folder);
	struct target target;

	if (target_open(&target, pid, library)) {
		say(doctor, GRADE_OK, "`record -p` can attach to process %d (%s)", pid,
		    target.name);
	} else {
		say(doctor, GRADE_PROBLEM, "`record -p` cannot attach to process %d: %s", pid,
		    target.problem);
		say(doctor, GRADE_ADVICE, "%s", target.advice);
	}
	target_close(&target);
	free(library);
}

int command_doctor(int argc, char **argv)
{
	static const struct option_row rows[] = {
		{"pid", "PID,...", "say whether `record -p` can attach to these processes", 'p',
		 .adds_up = true, .take = take_pids},
		{0},
	};
	static const struct command_line line = {
		.tables = {rows},
		.synopsis =
			"doctor [-p PID] [BINARY]\n"
			"Says which tracer BINARY would load, whether a session daemon runs and "
			"on\n"
			"which library, whether rseq and the TSC are usable, and what to do about\n"
			"each problem. BINARY is not run. Without it, the processes that run on\n"
			"LTTng-UST are listed.",
		.examples = "  lttng-ust doctor\n"
			    "  lttng-ust doctor ./server\n",
		.statuses = "0 if all is well, 1 if there is a problem, 2 for bad usage.",
	};
	int status;
	char **programs = options_parse(&line, argc, argv, &status);
	const char *program = programs ? programs[0] : NULL;
	struct doctor doctor = {.has_program = program};

	if (program && programs[1])
		cli_message("doctor takes at most one binary");
	if (!programs || (program && programs[1]))
		return status;
	doctor.folder = libraries_folder();
	for (size_t i = 0; i < pid_count; i++)
		check_attach(&doctor, pids[i]);
	if (!program && !pid_count)
		check_default_tracer(&doctor);
	if (!program && pid_count) {
		check_rseq(&doctor);
	} else if (!program || check_program(&doctor, program)) {
		check_daemons(&doctor);
		if (!program)
			check_processes(&doctor);
		check_rseq(&doctor);
		check_tsc(&doctor);
	} else {
		doctor.has_problem = true;
	}
	free(doctor.folder);
	return doctor.has_problem ? CLI_FAILED : CLI_OK;
}
