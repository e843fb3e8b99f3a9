/* latecomer STEP PLUGIN: declares events while its recorder cannot answer. Also the plugin. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/marker.h>

#ifdef PLUGIN

void emit(int n);

void emit(int n)
{
	lttng_ust_marker(late, plugin, "n %d", n);
}

#else

#include <lttng/ust-event.h>

#include "tests/support/check.h"

#define TIMES_4(x) x x x x
#define TIMES_256(x) TIMES_4(TIMES_4(TIMES_4(TIMES_4(x))))

/* The folder has two links, and one for each thread. */
static void await_catching_up(void)
{
	struct stat threads;

	while (!stat("/proc/self/task", &threads) && threads.st_nlink > 3)
		usleep(1000);
}

static void stop_recorder(void)
{
	char path[32], line[256] = "";

	snprintf(path, sizeof(path), "/proc/%d/stat", getppid());
	CHECK(!kill(getppid(), SIGSTOP));
	while (!strstr(line, ") T")) {
		FILE *file = fopen(path, "r");

		CHECK(file && fgets(line, sizeof(line), file) && !fclose(file));
	}
}

static void load_during_stall(const char *step, const char *plugin)
{
	const pid_t recorder = getppid();
	void (*emit)(int);

	await_catching_up();
	stop_recorder();
	emit = (void (*)(int))dlsym(dlopen(plugin, RTLD_NOW), "emit");
	emit(1);
	if (!strcmp(step, "stall-unshare"))
		CHECK(!unshare(CLONE_THREAD));
	if (!strcmp(step, "stall-fork") && fork()) {
		wait(NULL);
		return;
	}
	kill(recorder, SIGCONT);
	await_catching_up();
	emit(2);
}

static void declare_without_descriptors(void)
{
	static const struct lttng_ust_schema_field field = {
		.name = "n", .kind = LTTNG_UST_KIND_INTEGER, .size = 4};
	static const struct lttng_ust_schema_event schema = {
		.name = "late:made", .fields = &field, .field_count = 1};
	struct lttng_ust_event *event;

	CHECK(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}));
	while (open("/dev/null", O_RDONLY) >= 0)
		;
	CHECK(!lttng_ust_event_create(&schema, &event));
	lttng_ust_event_emit(event, &(union lttng_ust_value){.u = 1});
	await_catching_up();
	lttng_ust_event_emit(event, &(union lttng_ust_value){.u = 2});
}

int main(int argc, char **argv)
{
	CHECK(argc == 3);
#ifdef WIDE
	lttng_ust_marker(late, wide, TIMES_256("%d ") "%d", 1);
#endif
	if (!strcmp(argv[1], "stall-exec")) {
		stop_recorder();
		execl(argv[0], argv[0], "started-late", argv[2], NULL);
	} else if (!strcmp(argv[1], "started-late")) {
		printf("%d\n", getpid());
		lttng_ust_marker(late, main, "n %d", 1);
		kill(getppid(), SIGCONT);
		await_catching_up();
		lttng_ust_marker(late, main, "n %d", 2);
	} else if (!strcmp(argv[1], "no-descriptors")) {
		declare_without_descriptors();
	} else if (!strncmp(argv[1], "stall", 5)) {
		load_during_stall(argv[1], argv[2]);
	}
	return 0;
}

#endif
