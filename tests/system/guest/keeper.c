/* A library that holds one lock across fork(), and while it loads and calls a plug-in. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

#define FORK_COUNT 60

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take(void)
{
	pthread_mutex_lock(&lock);
}

static void drop(void)
{
	pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void start(void)
{
	pthread_atfork(take, drop, drop);
}

static void use(const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);

	CHECK(plugin != NULL);
	((void (*)(void))dlsym(plugin, "visit"))();
	dlclose(plugin);
}

static void *use_forever(void *path)
{
	for (;; usleep(100)) {
		take();
		use(path);
		drop();
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int status;

	CHECK(argc == 2 && !pthread_create(&thread, NULL, use_forever, argv[1]));
	for (int i = 0; i < FORK_COUNT; i++) {
		if (!fork()) {
			use(argv[1]);
			_exit(0);
		}
		CHECK(wait(&status) > 0 && !status);
	}
	take();
	_exit(0);
}
