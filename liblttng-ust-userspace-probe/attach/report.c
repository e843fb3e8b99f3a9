#include "liblttng-ust-userspace-probe/attach/report.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/base/log.h"
#include "liblttng-ust-userspace-probe/attach/ask.h"
#include "liblttng-ust/control/recorder.h"

static char *report_path;

bool report_init(void)
{
	const char *path = secure_getenv("LTTNG_UST_PROBE_REPORT");

	report_path = path ? strdup(path) : NULL;
	return report_path != NULL;
}

/* Writing past the program's limit on file sizes would send it SIGXFSZ. */
static bool has_room(int fd, size_t size)
{
	struct rlimit limit;
	struct stat status;

	return !fstat(fd, &status) && !getrlimit(RLIMIT_FSIZE, &limit) &&
	       status.st_size + size <= limit.rlim_cur;
}

bool report_note(enum probe_note note, const char *text)
{
	char letter = (char)note;
	struct iovec line[] = {{&letter, 1}, {(char *)text, strcspn(text, "\n")}, {"\n", 1}};
	int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
	int fd = report_path ? open(report_path, flags) : -1;
	bool is_written;

	if (fd < 0)
		return false;
	is_written = has_room(fd, line[1].iov_len + 2) && writev(fd, line, ARRAY_SIZE(line)) > 0;
	close(fd);
	return is_written;
}

void report_problem(const char *format, ...)
{
	struct recorder *recorder = lttng_ust_private_recorder_of_probes();
	struct probe_problem problem;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(problem.text, sizeof(problem.text), format, arguments);
	va_end(arguments);
	if (!(recorder && ask_to_tell(recorder, problem.text)) &&
	    !report_note(PROBE_NOTE_PROBLEM, problem.text))
		lttng_ust_log_error("%s", problem.text);
}
