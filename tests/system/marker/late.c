/*
 * usage: late LIBRARY...
 *
 * Opens each library in turn, in its own scope. After each, it fires a marker with the step's
 * number, and calls the library's `run`, if it has one. At the end it closes them all.
 */
#include <dlfcn.h>
#include <stdio.h>

#include "lttng-marker.h"

int main(int argc, char **argv)
{
	void *libraries[argc];

	for (int step = 1; step < argc; step++) {
		void (*run)(int);

		libraries[step] = dlopen(argv[step], RTLD_NOW);
		if (!libraries[step]) {
			puts(dlerror());
			return 1;
		}
		lttng_ust_marker(host, step, "n=%d", step);
		run = (void (*)(int))dlsym(libraries[step], "run");
		if (run)
			run(step);
	}
	for (int step = 1; step < argc; step++)
		dlclose(libraries[step]);
	return 0;
}
