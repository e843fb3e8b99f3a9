/*
 * A random program whose true spans are known: both events of each carry one serial number, in
 * fields of different names, which no pairing looks at.
 *
 * Usage: spans SEED STEPS [PAUSE_EVERY]. Probe `descend(long b)@both`.
 */
#include <lttng/marker.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#define THREAD_COUNT 3
#define ID_COUNT 8
#define MAX_DEPTH 6

static long last_serial, step_count, pause_period;
static cpu_set_t allowed;

/* Waits go from thread to thread, and their IDs are used again and again. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long waits[ID_COUNT];

static __thread unsigned int seed;
static __thread int depth;
static __thread jmp_buf *catcher; /* NULL where a jump would leave a marked span */

static int one_of(int count)
{
	return rand_r(&seed) % count;
}

static long next_serial(void)
{
	const long serial = __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);

	if (pause_period && serial % pause_period == 0)
		usleep(1000);
	return serial;
}

static void move(void)
{
	int cpu = one_of(64);
	cpu_set_t set;

	while (!CPU_ISSET(cpu, &allowed))
		cpu = (cpu + 1 + one_of(2)) % CPU_SETSIZE;
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void hand_over(void)
{
	const int id = one_of(ID_COUNT);

	pthread_mutex_lock(&lock);
	if (waits[id]) {
		lttng_ust_marker(app, wait_end, "id %d e %ld", id, waits[id]);
		waits[id] = 0;
	} else {
		waits[id] = next_serial();
		lttng_ust_marker(app, wait_begin, "id %d b %ld", id, waits[id]);
	}
	pthread_mutex_unlock(&lock);
}

static void step(void);

/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes) */
__attribute__((noipa)) long descend(long serial)
{
	for (int count = one_of(3); count; count--)
		step();
	if (catcher && !one_of(8))
		longjmp(*catcher, 1);
	return serial;
}

static void job(void)
{
	const long serial = next_serial();
	jmp_buf *const outer = catcher;

	catcher = NULL;
	lttng_ust_marker(app, job_begin, "b %ld", serial);
	for (int count = one_of(3); count; count--)
		step();
	lttng_ust_marker(app, job_end, "e %ld", serial);
	catcher = outer;
}

static void catch_jumps(void)
{
	jmp_buf *const outer = catcher;
	const int outer_depth = depth;
	jmp_buf here;

	catcher = &here;
	if (!setjmp(here))
		descend(next_serial());
	catcher = outer;
	depth = outer_depth;
}

static void step(void)
{
	const int choice = depth == MAX_DEPTH ? 0 : one_of(4);

	if (!one_of(300))
		move();
	depth++;
	if (choice == 0)
		hand_over();
	else if (choice == 1)
		job();
	else if (choice == 2)
		descend(next_serial());
	else
		catch_jumps();
	depth--;
}

static void *work(void *own_seed)
{
	seed = (unsigned int)(long)own_seed;
	for (long i = 0; i < step_count; i++)
		step();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREAD_COUNT];

	step_count = strtol(argv[2], NULL, 10);
	pause_period = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (long i = 0; i < THREAD_COUNT; i++)
		pthread_create(&threads[i], NULL, work,
			       (void *)(strtol(argv[1], NULL, 10) * THREAD_COUNT + i));
	for (int i = 0; i < THREAD_COUNT; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
