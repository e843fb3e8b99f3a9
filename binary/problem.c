/* Why something failed, in words for the user. */
#include "binary/problem.h"

#include <stdarg.h>
#include <stdio.h>

int probe_fail(struct probe_problem *problem, int error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(problem->text, sizeof(problem->text), format, arguments);
	va_end(arguments);
	for (char *c = problem->text; *c; c++) {
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			*c = '?';
	}
	return error;
}
