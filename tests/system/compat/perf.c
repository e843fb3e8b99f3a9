/*
 * Emits "WHO before" and "WHO after" around work that touches PAGES new pages and moves between
 * two CPUs, on the main thread, on many short threads and in a child. Prints the descriptors open
 * at the start and at the end.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/tracef.h>

#define PAGES 100
#define THREADS 30

static cpu_set_t allowed;

static void visit_cpus(void)
{
	for (int cpu = 0, visited = 0; cpu < CPU_SETSIZE && visited < 2; cpu++) {
		cpu_set_t one;

		if (!CPU_ISSET(cpu, &allowed))
			continue;
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		sched_setaffinity(0, sizeof(one), &one);
		visited++;
	}
}

static void *work(void *who)
{
	size_t page_size = (size_t)getpagesize();
	volatile char *pages =
		mmap(NULL, PAGES * page_size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)pages, PAGES * page_size, MADV_NOHUGEPAGE);
	lttng_ust_tracef("%s before", (const char *)who);
	for (size_t i = 0; i < PAGES; i++)
		pages[i * page_size] = 1;
	visit_cpus();
	lttng_ust_tracef("%s after", (const char *)who);
	return NULL;
}

static int open_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

/* Closes whatever the tracer has, and puts a pipe with one byte in each of those places. */
static void replace_descriptors(void)
{
	int ends[2];
	char byte;

	closefrom(3);
	if (pipe2(ends, O_NONBLOCK) != 0 || write(ends[1], "x", 1) != 1)
		abort();
	for (int fd = 5; fd < 20; fd++)
		dup2(ends[0], fd);
	lttng_ust_tracef("replaced");
	work("closer");
	if (read(ends[0], &byte, 1) != 1)
		abort();
}

int main(void)
{
	int at_start = open_descriptors();
	pid_t child;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	work("main");
	for (int i = 0; i < THREADS; i++) {
		pthread_t thread;

		pthread_create(&thread, NULL, work, "thread");
		pthread_join(thread, NULL);
	}
	child = fork();
	if (child == 0) {
		work("child");
		_exit(0);
	}
	waitpid(child, NULL, 0);
	printf("%d %d\n", at_start, open_descriptors());
	replace_descriptors();
	return 0;
}
