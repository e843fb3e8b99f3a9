/* What a program does around the tracer, while other threads keep tracing. */
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>

#include "program.h"

static void *keep_tracing(void *pause_us)
{
	for (long n = 0;; n++) {
		lttng_ust_tracepoint(core, number, n);
		if (pause_us && n % 16 == 0)
			usleep(*(const useconds_t *)pause_us);
	}
	return NULL;
}

static void start_tracers(const useconds_t *pause_us)
{
	for (int i = 0; i < 2; i++) {
		pthread_t thread;

		CHECK(!pthread_create(&thread, NULL, keep_tracing, (void *)pause_us));
		pthread_detach(thread);
	}
}

static const useconds_t short_pause = 200;

static void forks(char **args)
{
	start_tracers(&short_pause);
	for (int i = 0; i < number(args[0]); i++) {
		pid_t child = fork();

		if (!child) {
			alarm(30);
			lttng_ust_tracepoint(core, text, "child", i);
			exit(0);
		}
		reap(child);
	}
}

static void load_once(const char *path, int round)
{
	void *module = dlopen(path, RTLD_NOW);

	CHECK(module != NULL);
	((void (*)(int))dlsym(module, "module_emit"))(round);
	CHECK(!dlclose(module) && !dlopen(path, RTLD_NOW | RTLD_NOLOAD));
}

/* The module's provider has our events' names, so our threads run its probes while it is there. */
static void reloads(char **args)
{
	int rounds = (int)number(args[1]);
	size_t settled = 0;

	start_tracers(&short_pause);
	for (int i = 0; i < rounds; i++) {
		load_once(args[0], i);
		if (i == rounds / 4)
			settled = mallinfo2().uordblks;
	}
	printf("%ld\n", (long)(mallinfo2().uordblks - settled));
}

static void exits(char **args)
{
	for (int i = 0; i < number(args[1]); i++) {
		pid_t child = fork();

		if (!child) {
			alarm(30);
			CHECK(dlopen(args[0], RTLD_NOW) != NULL);
			start_tracers(NULL);
			usleep(i % 7 * 100);
			exit(0);
		}
		reap(child);
	}
}

static void *trace_large(void *text)
{
	for (int i = 0; i < 200; i++)
		lttng_ust_tracepoint(core, text, (const char *)text + i % 2 * 990, i);
	return NULL;
}

static void ordinary(char **args)
{
	char *text = calloc(1, 1001);
	pthread_t threads[4];

	CHECK(text != NULL);
	memset(text, 'x', 1000);
	for (int i = 0; i < 4; i++)
		CHECK(!pthread_create(&threads[i], NULL, trace_large, text));
	for (int i = 0; i < 4; i++)
		CHECK(!pthread_join(threads[i], NULL));
	free(text);
	load_once(args[0], 0);
}

static void print_state(void)
{
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	for (int number = 1; number < NSIG; number++) {
		struct sigaction action = {0};

		sigaction(number, NULL, &action);
		if (sigismember(&mask, number) == 1 ||
		    (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN))
			printf("signal %d\n", number);
	}
	for (int fd = 3; fd < 1024; fd++) {
		if (fcntl(fd, F_GETFD) >= 0)
			printf("descriptor %d\n", fd);
	}
	if (waitpid(-1, NULL, WNOHANG | __WALL) != -1)
		puts("a child");
	if (dlerror())
		puts("a loader error");
}

/* Prints whatever the tracer took. With no environment, a later read of it would show. */
static void untouched(char **args)
{
	print_state();
	clearenv();
	close(STDIN_FILENO);
	load_once(args[0], 1);
	CHECK(fcntl(STDIN_FILENO, F_GETFD) < 0);
	print_state();
}

/* For a program that is linked to libc before the tracer. */
static void wrappers(char **args)
{
	void *tracer;

	CHECK(!dlerror());
	tracer = dlopen("liblttng-ust.so.1", RTLD_NOW | RTLD_NOLOAD);
	CHECK(tracer != NULL);
	for (; *args; args++) {
		int (*wrapper)(long, long, long) = (int (*)(long, long, long))dlsym(tracer, *args);

		CHECK(wrapper == dlsym(RTLD_DEFAULT, *args));
		printf("%d\n", wrapper(-1, -1, -1));
	}
}

static void enabled(char **args)
{
	printf("%d %d\n", geteuid() != getuid(), !!lttng_ust_tracepoint_enabled(core, number));
}

int main(int argc, char **argv)
{
	return run_scenario((const struct scenario[]){{"forks", forks},
						      {"reloads", reloads},
						      {"exits", exits},
						      {"ordinary", ordinary},
						      {"untouched", untouched},
						      {"enabled", enabled},
						      {"wrappers", wrappers},
						      {0}},
			    argv);
}
