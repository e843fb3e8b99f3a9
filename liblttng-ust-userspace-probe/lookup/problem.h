/* Why something failed, in words for the user. */
#ifndef PROBE_LOOKUP_PROBLEM_H
#define PROBE_LOOKUP_PROBLEM_H

struct probe_problem {
	char text[512];
};

/* Sets the text, with control characters replaced, and returns `error`. */
int probe_fail(struct probe_problem *problem, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
