/*
 * usage: launch TIMES PROGRAM
 *
 * Runs a program built from started.c, and prints for each run the nanoseconds from the spawn to
 * the end of its `main`, then its resident and its private kilobytes at that point.
 */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "timing.h"

int main(int argc, char **argv)
{
	for (int i = argc == 3 ? number(argv[1]) : 0; i > 0; i--) {
		char start[32];
		int status = 1;
		pid_t child;

		snprintf(start, sizeof(start), "%lld", (long long)clock_ns(CLOCK_MONOTONIC));
		if (posix_spawn(&child, argv[2], NULL, NULL, (char *[]){argv[2], start, NULL},
				environ) ||
		    waitpid(child, &status, 0) != child || status)
			return 1;
	}
	return 0;
}
