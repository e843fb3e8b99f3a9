#include "cli/base/allocate.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/base/status.h"

int out_of_memory_status = CLI_FAILED;

void out_of_memory(void)
{
	fputs("lttng-ust: out of memory\n", stderr);
	_exit(out_of_memory_status);
}

void *must(void *allocated)
{
	if (!allocated)
		out_of_memory();
	return allocated;
}

char *format(const char *pattern, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, pattern);
	length = vasprintf(&text, pattern, args);
	va_end(args);
	return must(length < 0 ? NULL : text);
}
