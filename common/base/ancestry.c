#include "common/base/ancestry.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FIELDS_FROM_STATE_TO_START 19

/* The calls are direct, so that none is a cancellation point. */
static bool read_status(pid_t pid, char *line, size_t size)
{
	char path[32] = "/proc/self/stat";
	long length;
	int fd;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = syscall(SYS_read, fd, line, size - 1);
	syscall(SYS_close, fd);
	line[length < 0 ? 0 : length] = '\0';
	return length > 0;
}

/* The line is "PID (NAME) STATE PARENT ...", where NAME may hold anything. */
bool ancestry_read(pid_t pid, struct ancestry *ancestry)
{
	const char *name, *field;
	char line[512];

	if (!read_status(pid, line, sizeof(line)))
		return false;
	name = strchr(line, '(');
	field = strrchr(line, ')');
	if (!name || !field || strlen(field) < 5 || field[2] == 'X')
		return false;
	*ancestry = (struct ancestry){.pid = (pid_t)strtol(line, NULL, 10),
				      .parent = (pid_t)strtol(field + 4, NULL, 10),
				      .has_ended = field[2] == 'Z',
				      .is_stopped = field[2] == 'T' || field[2] == 't'};
	snprintf(ancestry->name, sizeof(ancestry->name), "%.*s", (int)(field - name - 1), name + 1);
	for (int i = 0; i <= FIELDS_FROM_STATE_TO_START && field; i++)
		field = strchr(field + 1, ' ');
	ancestry->start_ticks = field ? strtoull(field, NULL, 10) : 0;
	return true;
}
