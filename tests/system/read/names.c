/* Each event says what its thread is called. Usage: names threads|many|children|namespaces. */
#include <lttng/marker.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t barrier;

static void *speak(void *unused)
{
	char name[16];

	prctl(PR_GET_NAME, name);
	lttng_ust_marker(app, here, "name %s", name);
	return unused;
}

static void *speak_as(void *name)
{
	pthread_setname_np(pthread_self(), name);
	return speak(NULL);
}

static void *be_renamed(void *unused)
{
	speak(NULL);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	speak(NULL);
	prctl(PR_SET_NAME, "a b\nc");
	return speak(unused);
}

static void run_thread(void *(*work)(void *), char *name)
{
	pthread_t thread;

	pthread_create(&thread, NULL, work, name);
	pthread_join(thread, NULL);
}

static void rename_threads(void)
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	speak(NULL);
	pthread_create(&thread, NULL, be_renamed, NULL);
	pthread_barrier_wait(&barrier);
	pthread_setname_np(thread, "by-another");
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);
	speak_as("main-loop");
}

static void start_many(void)
{
	for (int i = 0; i < 1000; i++) {
		char name[16];

		snprintf(name, sizeof(name), "worker-%d", i);
		run_thread(speak_as, name);
	}
}

/* The main threads of these children record nothing. */
static void start_children(void)
{
	for (int i = 0; i < 2; i++) {
		if (!fork()) {
			if (i)
				prctl(PR_SET_NAME, "renamed");
			run_thread(speak_as, "worker");
			_exit(0);
		}
		wait(NULL);
	}
}

static void pass(const int *from, const int *to)
{
	char token = 0;

	if ((to && write(to[1], &token, 1) != 1) || (from && read(from[0], &token, 1) != 1))
		abort();
}

/* Both have the ID 1. The order is: 0 begins, 1 begins, 0 ends, 1 ends. */
static void overlap_in_namespaces(void)
{
	int turns[2][2];

	if (pipe(turns[0]) || pipe(turns[1]))
		abort();
	for (int who = 0; who < 2; who++) {
		if (fork())
			continue;
		if (unshare(CLONE_NEWUSER | CLONE_NEWPID))
			abort();
		if (!fork()) {
			prctl(PR_SET_NAME, who ? "second" : "first");
			pass(who ? turns[who] : NULL, NULL);
			lttng_ust_marker(app, job_begin, "b %d", who);
			pass(turns[who], turns[!who]);
			lttng_ust_marker(app, job_end, "e %d", who);
			pass(NULL, turns[!who]);
		}
		wait(NULL);
		_exit(0);
	}
	while (wait(NULL) > 0)
		;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		speak(NULL);
	else if (!strcmp(argv[1], "threads"))
		rename_threads();
	else if (!strcmp(argv[1], "many"))
		start_many();
	else if (!strcmp(argv[1], "children"))
		start_children();
	else
		overlap_in_namespaces();
	return 0;
}
