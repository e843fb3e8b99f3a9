#include "common/base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "liblttng-ust-common/internal.h"

static bool debugging;

void log_init(void)
{
	debugging = secure_getenv("LTTNG_UST_DEBUG") != NULL;
}

static void log_line(const char *format, va_list args)
{
	int saved_errno = errno;
	char line[768];
	size_t length = (size_t)snprintf(line, sizeof(line), "lttng-ust[%d]: ", (int)getpid());

	errno = saved_errno; /* for %m */
	vsnprintf(line + length, sizeof(line) - length, format, args);
	for (; line[length]; length++) {
		if ((unsigned char)line[length] < ' ' || line[length] == 0x7f)
			line[length] = '?';
	}
	line[length++] = '\n';
	/* Unlike write(), not a cancellation point. */
	syscall(SYS_write, STDERR_FILENO, line, length);
	errno = saved_errno;
}

void lttng_ust_log_debug(const char *format, ...)
{
	va_list args;

	if (!debugging)
		return;
	va_start(args, format);
	log_line(format, args);
	va_end(args);
}

void lttng_ust_log_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line(format, args);
	va_end(args);
}
