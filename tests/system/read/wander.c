/*
 * usage: wander SEED THREADS STEPS
 *
 * Threads that open and close spans at random, leave some open, hand some over, move between
 * CPUs and change their names.
 */
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <lttng/marker.h>

static int steps;
static _Atomic int next_id = 1, handed_id;
static __thread unsigned int seed;
static __thread jmp_buf escape;

static int chance(int one_in)
{
	return rand_r(&seed) % one_in == 0;
}

__attribute__((noinline)) int dive(int depth)
{
	volatile int result = depth ? dive(depth - 1) : 0;

	if (chance(2000))
		longjmp(escape, 1);
	return result + 1;
}

static void surprise(void)
{
	char name[16];
	cpu_set_t cpus;
	int id;

	CPU_ZERO(&cpus);
	CPU_SET(rand_r(&seed) % sysconf(_SC_NPROCESSORS_ONLN), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	snprintf(name, sizeof(name), "name-%d", rand_r(&seed) % 100);
	if (chance(4))
		pthread_setname_np(pthread_self(), name);
	if (chance(20))
		lttng_ust_marker(app, stray_begin, "for good");
	if (chance(40))
		lttng_ust_marker(app, stray_end, "perhaps");
	id = next_id++;
	lttng_ust_marker(app, wait_begin, "id %d", id);
	id = atomic_exchange(&handed_id, id);
	if (id)
		lttng_ust_marker(app, wait_end, "id %d", id);
}

static void wander(int depth, int *left)
{
	while (--*left > 0 && !(depth && chance(depth == 1 ? 3000 : 2))) {
		if (chance(500))
			surprise();
		if (depth < 6 && chance(2)) {
			lttng_ust_marker(app, job_begin, "level %d", depth);
			wander(depth + 1, left);
			lttng_ust_marker(app, job_end, "level %d", depth);
		} else if (chance(4)) {
			if (!setjmp(escape))
				dive(2);
		} else {
			lttng_ust_marker(app, tick, "left %d text %s", *left, "some");
		}
	}
}

static void *run(void *start)
{
	int left = steps;

	seed = (unsigned int)(size_t)start;
	lttng_ust_marker(app, life_begin, "once");
	wander(0, &left);
	lttng_ust_marker(app, life_end, "once");
	return NULL;
}

int main(int argc, char **argv)
{
	const int count = argc == 4 ? atoi(argv[2]) : 0;
	pthread_t threads[count + 1];

	steps = count ? atoi(argv[3]) : 0;
	for (int i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, run, (void *)(size_t)(100 * atoi(argv[1]) + i));
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return !count;
}
