/* Attaches and detaches through the API while other threads run the code. */
#include <dlfcn.h>
#include <errno.h>
#include <lttng/ust-userspace-probe.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#include "check.h"

#define SELF "/proc/self/exe"

long paused_load(const long *value);
long paused_push(const long *value);
long straddling(const long *value);

volatile unsigned short live_site_semaphore __attribute__((section(".probes")));

PROBED long compiled(const long *value)
{
	STAP_PROBE1(live, site, *value);
	return *value + 1;
}

static const struct subject {
	const char *name;
	long (*call)(const long *value);
} subjects[] = {{"paused_load", paused_load},
		{"paused_push", paused_push},
		{"straddling", straddling},
		{"compiled", compiled}};

static const char *argument;
static const long six = 6;

static int try_attach(const char *path, const char *function, struct lttng_userspace_probe **probe)
{
	struct lttng_userspace_probe_location *location =
		lttng_userspace_probe_location_function_create(
			path, function,
			lttng_userspace_probe_location_lookup_method_function_elf_create());
	int result;

	lttng_userspace_probe_location_function_set_instrumentation_type(
		location,
		LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_ENTRY_RETURN);
	result = lttng_userspace_probe_location_attach(location, 0, probe);
	lttng_userspace_probe_location_destroy(location);
	return result;
}

static struct lttng_userspace_probe *attach(const char *function)
{
	struct lttng_userspace_probe *probe;

	CHECK(try_attach(SELF, function, &probe) == 0);
	return probe;
}

static struct lttng_userspace_probe *attach_site(void)
{
	struct lttng_userspace_probe_location *location =
		lttng_userspace_probe_location_tracepoint_create(
			SELF, "live", "site",
			lttng_userspace_probe_location_lookup_method_tracepoint_sdt_create());
	struct lttng_userspace_probe *probe;

	CHECK(lttng_userspace_probe_location_attach(location, 0, &probe) == 0);
	lttng_userspace_probe_location_destroy(location);
	return probe;
}

/* compiled() returns 1 to 5, with the function probed for 2 and 3, and the site for 3 and 4. */
static void run_cycle(void)
{
	struct lttng_userspace_probe *function, *site;
	unsigned char before[16];

	memcpy(before, (void *)compiled, sizeof(before));
	compiled(&(long){0});
	function = attach("compiled");
	compiled(&(long){1});
	site = attach_site();
	CHECK(live_site_semaphore == 1);
	compiled(&(long){2});
	lttng_userspace_probe_detach(function);
	compiled(&(long){3});
	lttng_userspace_probe_detach(site);
	compiled(&(long){4});
	CHECK(live_site_semaphore == 0 && memcmp(before, (void *)compiled, sizeof(before)) == 0);
}

static sem_t is_paused, may_resume;
static long *closed_page;

static void on_fault(int number)
{
	sem_post(&is_paused);
	sem_wait(&may_resume);
	CHECK(number == SIGSEGV && !mprotect(closed_page, 4096, PROT_READ));
}

static void *run_once(void *subject)
{
	CHECK(((const struct subject *)subject)->call(closed_page) == 1);
	return NULL;
}

static pthread_t pause_in(const struct subject *subject)
{
	pthread_t thread;

	CHECK(!mprotect(closed_page, 4096, PROT_NONE));
	CHECK(!pthread_create(&thread, NULL, run_once, (void *)subject));
	sem_wait(&is_paused);
	return thread;
}

static void resume(pthread_t thread)
{
	sem_post(&may_resume);
	pthread_join(thread, NULL);
}

static void run_paused(void)
{
	closed_page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault}, NULL);
	for (int i = 0; i < 2; i++)
		lttng_userspace_probe_detach(attach(subjects[i].name));
	for (int i = 0; i < 2; i++) {
		pthread_t thread = pause_in(&subjects[i]);
		struct lttng_userspace_probe *probe = attach(subjects[i].name);

		resume(thread);
		CHECK(subjects[i].call(&six) == 7);
		thread = pause_in(&subjects[i]);
		lttng_userspace_probe_detach(probe);
		resume(thread);
	}
}

static int is_over;

static void *hammer(void *unused)
{
	for (unsigned i = 0; !__atomic_load_n(&is_over, __ATOMIC_RELAXED); i++)
		CHECK(subjects[i % 4].call(&six) == 7);
	return unused;
}

static void run_race(void)
{
	pthread_t threads[2];

	for (int i = 0; i < 2; i++)
		CHECK(!pthread_create(&threads[i], NULL, hammer, NULL));
	for (long round = strtol(argument, NULL, 10); round > 0; round--) {
		struct lttng_userspace_probe *probe = attach(subjects[round % 4].name);
		struct lttng_userspace_probe *site = attach_site();

		CHECK(subjects[round % 4].call(&six) == 7);
		lttng_userspace_probe_detach(probe);
		lttng_userspace_probe_detach(site);
	}
	__atomic_store_n(&is_over, 1, __ATOMIC_RELAXED);
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
}

static void run_later(void)
{
	struct lttng_userspace_probe *probe;
	void *library;

	CHECK(try_attach(argument, "plugin_work", &probe) == 0);
	library = dlopen(argument, RTLD_NOW);
	CHECK(library && !dlclose(library));
	lttng_userspace_probe_detach(probe);
	CHECK(dlopen(argument, RTLD_NOW) != NULL);
}

static void run_errors(void)
{
	struct lttng_userspace_probe *probe;

	CHECK(try_attach(SELF, "compilde", &probe) == -ENOENT && !probe);
	CHECK(try_attach(SELF, "_start", &probe) == -ENOTSUP && !probe);
	CHECK(try_attach(argument, "main", &probe) == -ENOEXEC && !probe);
	CHECK(try_attach("absent", "main", &probe) == -EINVAL && !probe);
	lttng_userspace_probe_detach(NULL);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {SCENARIO(cycle),  SCENARIO(paused),
						    SCENARIO(race),   SCENARIO(later),
						    SCENARIO(errors), {NULL, NULL}};

	argument = argv[argc - 1];
	return run_scenario(scenarios, argv[1]);
}
