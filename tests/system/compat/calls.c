/*
 * A program that knows nothing of tracing, and makes the calls that the helpers wrap.
 * It prints the addresses that its events must hold, with write(), which does not allocate.
 *
 * calls LIBRARY...   also opens each library, then closes them in the same order
 */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_LIBRARIES 8
#define UNTRACED __attribute__((no_instrument_function))

UNTRACED static uintptr_t show(const char *name, uintptr_t address)
{
	char line[64];
	int length = snprintf(line, sizeof(line), "%s %lu\n", name, (unsigned long)address);

	if (write(STDOUT_FILENO, line, length) != length)
		abort();
	return address;
}

UNTRACED static void allocate(void)
{
	void *block = malloc(11), *zeroed = calloc(3, 5), *aligned = memalign(64, 13),
	     *posix = NULL;
	void *larger;

	show("malloc", (uintptr_t)block);
	larger = realloc(block, 4000);
	if (!larger || posix_memalign(&posix, 128, 17) != 0 || posix_memalign(&block, 3, 19) == 0)
		abort();
	show("calloc", (uintptr_t)zeroed);
	show("memalign", (uintptr_t)aligned);
	show("realloc", (uintptr_t)larger);
	show("posix_memalign", (uintptr_t)posix);
	free(larger);
	free(zeroed);
	free(aligned);
	free(posix);
	free((void *)show("aligned_alloc", (uintptr_t)aligned_alloc(32, 96)));
	free((void *)show("valloc", (uintptr_t)valloc(23)));
	free((void *)show("pvalloc", (uintptr_t)pvalloc(29)));
	free((void *)show("reallocarray", (uintptr_t)reallocarray(NULL, 3, 7)));
}

UNTRACED static void lock(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	show("mutex", (uintptr_t)&mutex);
	pthread_mutex_lock(&mutex);
	if (pthread_mutex_trylock(&mutex) == 0)
		abort();
	pthread_mutex_unlock(&mutex);
}

__attribute__((noinline)) static void leaf(void)
{
	show("leaf", (uintptr_t)leaf);
}

/* The tracer has work to do on both sides of a fork. */
UNTRACED static void fork_child(void)
{
	pid_t child = fork();

	if (child == 0) {
		if (getenv("LEAF_IN_CHILD"))
			leaf();
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

UNTRACED static int open_libraries(int count, char **names)
{
	void *handles[MAX_LIBRARIES];

	for (int i = 0; i < count; i++) {
		handles[i] = names[i][0] == '+' ? dlmopen(LM_ID_NEWLM, names[i] + 1, RTLD_LAZY)
						: dlopen(names[i], RTLD_NOW);
		if (!handles[i]) {
			fprintf(stderr, "%s\n", dlerror());
			return 1;
		}
	}
	for (int i = 0; i < count; i++)
		dlclose(handles[i]);
	return 0;
}

int main(int argc, char **argv)
{
	show("main", (uintptr_t)main);
	allocate();
	lock();
	leaf();
	fork_child();
	return argc > MAX_LIBRARIES || open_libraries(argc - 1, argv + 1);
}
