/* A service that records which tracer it is on, says so, and with an argument waits to be ended. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include <lttng/tracef.h>

int main(int argc, char **argv)
{
	(void)argv;
	lttng_ust_tracef("%s", dlsym(RTLD_DEFAULT, "lttng_ust_markers_load") ? "ours" : "peer");
	puts("started");
	fflush(stdout);
	return argc > 1 ? pause() : 0;
}
