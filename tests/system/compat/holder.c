/* holder LIBRARY: opens it and says so. Then emits an event for each byte of its input. */
#include <dlfcn.h>
#include <stdio.h>

#include <lttng/tracef.h>

int main(int argc, char **argv)
{
	if (argc != 2 || !dlopen(argv[1], RTLD_NOW))
		return 1;
	setvbuf(stdout, NULL, _IOLBF, 0);
	puts("loaded");
	while (getchar() != EOF) {
		lttng_ust_tracef("asked");
		puts("traced");
	}
	return 0;
}
