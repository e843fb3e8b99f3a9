/*
 * Serves requests that burn, sleep and wait for a lock. Prints each function's total time twice:
 * from its own first and last statements, and from around its calls.
 *
 * Usage: timed REQUESTS FACTOR. The factor makes burn() that much slower.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define BURN_NS 200000
#define SLEEP_US 500

/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes) */
#define PROBED __attribute__((noipa))

struct times {
	long inside_ns;
	long outside_ns;
};

static struct times request_times, burn_times, nap_times, wait_for_lock_times;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t is_held;
static long factor;

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

#define TIME(sum, statement) \
	do { \
		(sum) -= now_ns(); \
		statement; \
		(sum) += now_ns(); \
	} while (0)

#define CALL(function) TIME(function##_times.outside_ns, (function)())

static void spin(void)
{
	for (const long end_ns = now_ns() + factor * BURN_NS; now_ns() < end_ns;)
		;
}

static void *hold_lock(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_barrier_wait(&is_held);
	usleep(SLEEP_US);
	pthread_mutex_unlock(&lock);
	return unused;
}

PROBED void burn(void)
{
	TIME(burn_times.inside_ns, spin());
}

PROBED void nap(void)
{
	TIME(nap_times.inside_ns, usleep(SLEEP_US));
}

PROBED void wait_for_lock(void)
{
	TIME(wait_for_lock_times.inside_ns, pthread_mutex_lock(&lock));
}

static void serve(void)
{
	pthread_t holder;

	CALL(burn);
	CALL(nap);
	pthread_create(&holder, NULL, hold_lock, NULL);
	pthread_barrier_wait(&is_held);
	CALL(wait_for_lock);
	pthread_mutex_unlock(&lock);
	pthread_join(holder, NULL);
}

PROBED void request(void)
{
	TIME(request_times.inside_ns, serve());
}

#define PRINT(function) \
	printf(#function " %ld %ld\n", function##_times.inside_ns, function##_times.outside_ns)

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	factor = strtol(argv[2], NULL, 10);
	pthread_barrier_init(&is_held, NULL, 2);
	for (long count = strtol(argv[1], NULL, 10); count; count--)
		CALL(request);
	PRINT(request);
	PRINT(burn);
	PRINT(nap);
	PRINT(wait_for_lock);
	return 0;
}
