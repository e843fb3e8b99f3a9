/* `opener NAME N` opens, calls and closes a library N times, beside an idle thread. */
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include "check.h"

static void *idle(void *unused)
{
	pause();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	CHECK(argc == 3 && !pthread_create(&thread, NULL, idle, NULL));
	for (long i = 0; i < strtol(argv[2], NULL, 10); i++) {
		void *library = dlopen(argv[1], RTLD_NOW);

		CHECK(library && !dlopen("libabsent.so", RTLD_NOW));
		CHECK(((long (*)(long))dlsym(library, "plugin_work"))(i) == i);
		CHECK(((long (*)(long))dlsym(library, "plugin_pick"))(i) == 2 * i);
		CHECK(!dlclose(library) && !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
	}
	return 0;
}
