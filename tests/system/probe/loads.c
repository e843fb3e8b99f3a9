/* `loads HOW LIBRARY` calls a library that it opens in an unusual way. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "check.h"

static void *open_it(void *path)
{
	return dlopen(path, RTLD_NOW);
}

static void *from_a_small_stack(char *path)
{
	pthread_attr_t attributes;
	pthread_t thread;
	void *library;

	CHECK(!pthread_attr_init(&attributes));
	CHECK(!pthread_attr_setstacksize(&attributes, 20 << 10));
	CHECK(!pthread_create(&thread, &attributes, open_it, path));
	CHECK(!pthread_join(thread, &library));
	return library;
}

static void *from_memory(char *path)
{
	int fd = memfd_create("plugin", 0);
	char name[32];
	void *library;

	CHECK(sendfile(fd, open(path, O_RDONLY), NULL, INT_MAX) > 0);
	snprintf(name, sizeof(name), "/proc/self/fd/%d", fd);
	library = open_it(name);
	close(fd);
	return library;
}

static void *open_as(const char *how, char *path)
{
	if (!strcmp(how, "small-stack"))
		return from_a_small_stack(path);
	if (!strcmp(how, "memory"))
		return from_memory(path);
	return strcmp(how, "namespace") ? open_it(path) : dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
}

int main(int argc, char **argv)
{
	/* This gives the program a copy of the loader's variable. */
	CHECK(argc == 3 && _r_debug.r_version);
	for (long i = 0; i < 2; i++) {
		void *library = open_as(argv[1], argv[2]);

		CHECK(library && ((long (*)(long))dlsym(library, "plugin_work"))(i) == i);
		CHECK(((long (*)(long))dlsym(library, "plugin_pick"))(i) == 2 * i);
		CHECK(!dlclose(library));
	}
	return 0;
}
