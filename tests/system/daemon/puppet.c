/*
 * Runs the steps in its arguments, such as `tick=100`. The step `obey` prints the process's ID,
 * then runs a step for each line of input and prints its result.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "puppet-tp.h"

#define THREADS 4
#define FILES 32

static int next_tick;

static long number(const char *text)
{
	return strtol(text, NULL, 10);
}

static long tick(const char *count)
{
	const int pid = getpid();

	for (long i = number(count); i; i--, next_tick++)
		lttng_ust_tracepoint(app, tick, pid, next_tick);
	return next_tick;
}

static void *tick_in_thread(void *count)
{
	const int tid = gettid();

	for (long i = 0, end = number(count); i != end; i++)
		lttng_ust_tracepoint(app, tick, tid, (int)i);
	return NULL;
}

static long flood(const char *count)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, tick_in_thread, (void *)count);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return THREADS * number(count);
}

static long others(const char *text)
{
	static const short values[] = {-1, 2, 300};

	lttng_ust_tracepoint(app, alarm);
	lttng_ust_tracepoint(app, kinds, values, text);
	return 0;
}

static long enabled(const char *unused)
{
	(void)unused;
	return !!lttng_ust_tracepoint_enabled(app, tick);
}

static long pin(const char *unused)
{
	cpu_set_t cpus;

	(void)unused;
	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	return sched_setaffinity(0, sizeof(cpus), &cpus);
}

/* The child goes on, and the parent ends as it does. */
static long become_child(const char *unused)
{
	const pid_t child = fork();
	int status;

	(void)unused;
	if (child > 0)
		_exit(waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
									       : 1);
	return child ? -errno : getpid();
}

static long become_daemon(const char *unused)
{
	(void)unused;
	return daemon(1, 1) ? -errno : getpid();
}

/* Returns how many children traced and ended well. */
static long fork_many(const char *count)
{
	long good = 0;

	for (long i = number(count); i; i--) {
		const pid_t child = fork();
		int status;

		if (!child)
			exit(tick("1") < 0);
		good += waitpid(child, &status, 0) == child && !status;
	}
	return good;
}

static long call_unshare(const char *unused)
{
	(void)unused;
	return unshare(CLONE_NEWUSER) ? -errno : 0;
}

/* Returns the first of the files' descriptors. */
static long replace_descriptors(const char *unused)
{
	int last = -1;

	(void)unused;
	closefrom(3);
	for (int i = 0; i < FILES; i++) {
		char name[16];

		snprintf(name, sizeof(name), "file-%d", i);
		last = open(name, O_RDWR | O_CREAT, 0600);
	}
	return last - (FILES - 1);
}

static long close_one(const char *fd)
{
	return close((int)number(fd));
}

static long load_and_unload(const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);
	void (*emit)(void) = plugin ? (void (*)(void))dlsym(plugin, "plugin_emit") : NULL;

	if (!emit)
		return -1;
	emit();
	return dlclose(plugin);
}

#ifdef LTTNG_UST_EVENT_H /* the peer has no such header */
/* Declares one new event after another, until a file of this name exists. */
static long declare_until(const char *path)
{
	long count = 0;

	for (; access(path, F_OK); count++) {
		char name[32];
		const struct lttng_ust_schema_event schema = {.name = name};
		struct lttng_ust_event *event;

		snprintf(name, sizeof(name), "new:e%ld", count);
		if (lttng_ust_event_create(&schema, &event))
			return -1;
		lttng_ust_event_destroy(event);
	}
	return count;
}
#endif

static long crash(const char *unused)
{
	(void)unused;
	return raise(SIGKILL);
}

static void *outlive_main(void *main_thread)
{
	pthread_join(*(pthread_t *)main_thread, NULL);
	tick("1");
	fputs("flushed by exit", stdout);
	return NULL;
}

static long end_main_thread(const char *unused)
{
	static pthread_t main_thread, other;

	(void)unused;
	main_thread = pthread_self();
	pthread_create(&other, NULL, outlive_main, &main_thread);
	pthread_exit(NULL);
}

static long obey(const char *unused);

static const struct {
	const char *name;
	long (*run)(const char *argument);
} steps[] = {
	{"tick", tick},
	{"flood", flood},
	{"others", others},
	{"enabled", enabled},
	{"pin", pin},
	{"fork", become_child},
	{"daemon", become_daemon},
	{"forks", fork_many},
	{"unshare", call_unshare},
	{"closefrom", replace_descriptors},
	{"close", close_one},
	{"plugin", load_and_unload},
#ifdef LTTNG_UST_EVENT_H
	{"declare", declare_until},
#endif
	{"crash", crash},
	{"pthread_exit", end_main_thread},
	{"obey", obey},
};

static long run(char *step)
{
	const char *name = strsep(&step, "=");

	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		if (!strcmp(name, steps[i].name))
			return steps[i].run(step ? step : "");
	}
	abort();
}

static long obey(const char *unused)
{
	char line[4096];

	(void)unused;
	dprintf(STDOUT_FILENO, "%d\n", getpid());
	while (fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = '\0';
		dprintf(STDOUT_FILENO, "%ld\n", run(line));
	}
	return 0;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (run(argv[i]) < 0)
			return 1;
	}
	return 0;
}
