/* How the programs that the tests run say that something is wrong. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(int holds, const char *text, int line)
{
	if (holds)
		return;
	fprintf(stderr, "line %d: %s fails; errno is %d\n", line, text, errno);
	_exit(1);
}

#endif
