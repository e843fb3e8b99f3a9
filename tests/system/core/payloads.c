/* Events that are large, nested, or changing while they are recorded. */
#include <sys/mman.h>

#include "program.h"

#define PAGE 4096L

static char *pages(long count, int protection)
{
	char *memory = mmap(NULL, count * PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}

/* Each string ends at the last byte before a page that cannot be read. */
static void sizes(char **args)
{
	char *end = pages(1025, PROT_READ | PROT_WRITE) + 1024 * PAGE - 1;

	CHECK(!mprotect(end + 1, PAGE, PROT_NONE));
	memset(end + 1 - 1024 * PAGE, 'x', 1024 * PAGE - 1);
	for (; *args; args++) {
		long size = number(*args);

		errno = EDOM;
		lttng_ust_tracepoint(core, text, end - size, (int)size);
		CHECK(errno == EDOM);
	}
}

static void absurd(char **args)
{
	lttng_ust_tracepoint(core, number, 1);
	lttng_ust_tracepoint(core, bytes, "", (size_t)-1);
	lttng_ust_tracepoint(core, number, 2);
}

static char *guarded;
static int depth, deepest;

/* The tracer faults on the string, and the handler traces before it lets the read go on. */
static void on_fault(int signal_number)
{
	int level = depth++;
	char *page = guarded + level * PAGE;

	if (depth < deepest)
		lttng_ust_tracepoint(core, text, page + PAGE, depth);
	mprotect(page, PAGE, PROT_READ);
}

static void nest(char **args)
{
	deepest = (int)number(args[0]);
	guarded = pages(deepest, PROT_READ | PROT_WRITE);
	for (int i = 0; i < deepest; i++)
		memset(guarded + i * PAGE, 'a' + i % 26, 1000);
	CHECK(!mprotect(guarded, deepest * PAGE, PROT_NONE));
	CHECK(!sigaction(SIGSEGV,
			 &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER},
			 NULL));
	lttng_ust_tracepoint(core, text, guarded, 0);
}

static char shifting[1001];

static void *shift(void *unused)
{
	for (unsigned int seed = 1;;) {
		int place = 1 + rand_r(&seed) % (rand_r(&seed) % 2 ? 40 : 999);

		__atomic_store_n(&shifting[place], '\0', __ATOMIC_SEQ_CST);
		__atomic_store_n(&shifting[place], 'x', __ATOMIC_SEQ_CST);
	}
	return NULL;
}

static void changing(char **args)
{
	pthread_t thread;

	memset(shifting, 'x', sizeof(shifting) - 1);
	CHECK(!pthread_create(&thread, NULL, shift, NULL));
	for (int i = 0; i < number(args[0]); i++)
		lttng_ust_tracepoint(core, text, shifting, i);
}

static void on_signal(int signal_number)
{
	lttng_ust_tracepoint(core, text, shifting, signal_number);
}

/* The kernel's own frame comes on top of the 3 KiB that are left for the handler. */
static void *signalled(void *unused)
{
	size_t size = (size_t)sysconf(_SC_MINSIGSTKSZ) + 3072;
	char *stack = pages(16, PROT_READ | PROT_WRITE);

	CHECK(!mprotect(stack, PAGE, PROT_NONE));
	CHECK(!sigaltstack(&(stack_t){.ss_sp = stack + PAGE, .ss_size = size}, NULL));
	raise(SIGUSR1);
	CHECK(!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL));
	munmap(stack, 16 * PAGE);
	return NULL;
}

static void first_in_handler(char **args)
{
	memset(shifting, 'x', sizeof(shifting) - 1);
	CHECK(!sigaction(SIGUSR1,
			 &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
			 NULL));
	for (int i = 0; i < number(args[0]); i++) {
		pthread_t thread;

		CHECK(!pthread_create(&thread, NULL, signalled, NULL));
		CHECK(!pthread_join(thread, NULL));
	}
}

int main(int argc, char **argv)
{
	return run_scenario((const struct scenario[]){{"sizes", sizes},
						      {"absurd", absurd},
						      {"nest", nest},
						      {"changing", changing},
						      {"handler", first_in_handler},
						      {0}},
			    argv);
}
