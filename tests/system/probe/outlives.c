/*
 * `outlives LIBRARY COMMAND PROBE-LIBRARY` opens the library, has a shell run the command, and only
 * then loads the probe library, as when a recorder attaches to a server that was upgraded under it.
 */
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

PROBED static long local_work(long n)
{
	return n * 5 + 1;
}

int main(int argc, char **argv)
{
	void *library = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;

	/* NOLINTNEXTLINE(cert-env33-c): the test writes the command */
	CHECK(library && system(argv[2]) == 0 && chdir("/") == 0);
	memset(argv[0], 'x', strlen(argv[0]));
	CHECK(dlopen(argv[3], RTLD_NOW) != NULL);
	CHECK(((long (*)(long))dlsym(library, "plugin_work"))(7) == 7);
	CHECK(((long (*)(long))dlsym(library, "plugin_pick"))(7) == 14);
	return local_work(argc) != 21;
}
