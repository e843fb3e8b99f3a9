/* Why something failed, in words for the user. */
#ifndef BINARY_PROBLEM_H
#define BINARY_PROBLEM_H

#include <errno.h>

struct probe_problem {
	char text[512];
};

/* Sets the text, with control characters replaced, and returns `error`. */
int probe_fail(struct probe_problem *problem, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

static inline int probe_out_of_memory(struct probe_problem *problem)
{
	probe_fail(problem, 0, "out of memory");
	return -ENOMEM;
}

#endif
