/*
 * One thread is caught inside the tracer while another loads, forks or exits.
 * Arguments: a scenario, and two copies of module.c. A hang ends in SIGALRM.
 */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int race_work(void);

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "race-tp.h"

#define PATIENCE_S 20

static const char *first_module, *second_module;
static sem_t caught;
static race_work *thread_work;
static jmp_buf escape;

static void require(int holds)
{
	if (!holds)
		abort();
}

static int stay(void)
{
	sem_post(&caught);
	for (;;)
		pause();
}

static int jump_away(void)
{
	longjmp(escape, 1);
}

static void *trace(void *unused)
{
	if (!setjmp(escape))
		lttng_ust_tracepoint(race, inside, thread_work);
	stay();
	return unused;
}

static void start(void *(*run)(void *))
{
	pthread_t thread;

	require(!pthread_create(&thread, NULL, run, NULL));
}

static void catch_thread(race_work *work)
{
	require(dlopen(first_module, RTLD_NOW) != NULL);
	thread_work = work;
	start(trace);
	sem_wait(&caught);
}

static void load_second(void)
{
	require(dlopen(second_module, RTLD_NOW) != NULL);
	_exit(0);
}

static int use_the_loader(void)
{
	sem_post(&caught);
	for (Dl_info info;;)
		dladdr(&caught, &info);
}

static void load_beside_loader(void)
{
	catch_thread(use_the_loader);
	load_second();
}

static void load_after_jump(void)
{
	catch_thread(jump_away);
	load_second();
}

static void exit_after_jump(void)
{
	catch_thread(jump_away);
}

static void ignore(void)
{
}

static void *wait_for_probes(void *unused)
{
	lttng_ust_tracepoint_provider_unregister("race", "inside", ignore, NULL);
	return unused;
}

/* As a signal handler would, while the other thread waits for this very probe. */
static int exit_while_awaited(void)
{
	start(wait_for_probes);
	usleep(100000);
	exit(0);
}

static void exit_inside(void)
{
	require(dlopen(first_module, RTLD_NOW) != NULL);
	lttng_ust_tracepoint(race, inside, exit_while_awaited);
	abort();
}

static void fork_without_handlers(void (*in_child)(void))
{
	pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0L, 0L, 0L, 0L);
	int status = -1;

	if (!child) {
		alarm(PATIENCE_S);
		in_child();
		exit(0);
	}
	require(waitpid(child, &status, 0) == child && !status);
}

static void unload_first(void)
{
	void *module = dlopen(first_module, RTLD_NOW | RTLD_NOLOAD);

	require(module && !dlclose(module) && !dlclose(module));
}

static void clone_beside_probe(void)
{
	catch_thread(stay);
	fork_without_handlers(unload_first);
	_exit(0);
}

/* Holds the tracer's lock much of the time, as the listener does when a daemon keeps it busy. */
static void *keep_listing(void *unused)
{
	for (;;) {
		struct lttng_ust_schema_event **schemas;
		size_t count;

		require(!lttng_ust_event_list(&schemas, &count));
		while (count)
			free(schemas[--count]);
		free(schemas);
	}
	return unused;
}

static void clone_beside_lock(void)
{
	start(keep_listing);
	for (int i = 0; i < 100; i++)
		fork_without_handlers(ignore);
}

static void fork_beside_lock(void)
{
	start(keep_listing);
	for (int i = 0; i < 100; i++) {
		pid_t child = fork();
		int status = -1;

		if (!child)
			_exit(0);
		require(waitpid(child, &status, 0) == child && !status);
	}
}

static int stay_in_loader(struct dl_phdr_info *object, size_t size, void *data)
{
	(void)object, (void)size, (void)data;
	return stay();
}

static void *walk_objects(void *unused)
{
	dl_iterate_phdr(stay_in_loader, NULL);
	return unused;
}

/* The child waits for a byte, then for its listener to end, as unshare() does. */
static void fork_beside_loader(void)
{
	pid_t child;
	int status = -1;

	start(walk_objects);
	sem_wait(&caught);
	child = fork();
	if (!child) {
		alarm(PATIENCE_S);
		require(getchar() != EOF);
		unshare(CLONE_VM);
		_exit(0);
	}
	require(waitpid(child, &status, 0) == child && !status);
}

static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = {
	{"load_beside_loader", load_beside_loader}, {"load_after_jump", load_after_jump},
	{"exit_after_jump", exit_after_jump},       {"exit_inside", exit_inside},
	{"clone_beside_probe", clone_beside_probe}, {"clone_beside_lock", clone_beside_lock},
	{"fork_beside_lock", fork_beside_lock},     {"fork_beside_loader", fork_beside_loader},
};

int main(int argc, char **argv)
{
	require(argc == 4 && lttng_ust_tracepoint_enabled(race, inside));
	first_module = argv[2];
	second_module = argv[3];
	sem_init(&caught, 0, 0);
	alarm(PATIENCE_S);
	for (size_t i = 0; i < sizeof(scenarios) / sizeof(scenarios[0]); i++) {
		if (!strcmp(scenarios[i].name, argv[1])) {
			scenarios[i].run();
			return 0;
		}
	}
	return 2;
}
