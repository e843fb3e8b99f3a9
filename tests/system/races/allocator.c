/* An allocator that, like jemalloc, takes its lock around fork() from its first call on. */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

static void enter(void)
{
	static bool started;

	if (!__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		pthread_atfork(lock, unlock, unlock);
	lock();
	unlock();
}

void *malloc(size_t size)
{
	enter();
	return libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	enter();
	return libc_calloc(count, size);
}
