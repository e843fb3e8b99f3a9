/* Markers' promises, one for each event name. Prints how often an argument was evaluated. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <lttng/marker.h>

static void at_the_edge_of_memory(void)
{
	size_t page = sysconf(_SC_PAGESIZE);
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *end = pages + page;

	memset(pages, 'e', page);
	mprotect(end, page, PROT_NONE);
	lttng_ust_marker(test, edge, "a=%.*s b=%.2s c=%.*s|", 3, end - 3, end - 2, 0, end);
	lttng_ust_marker(test, long_edge, "%.*s", 1000, end - 1000);
}

int main(int argc, char **argv)
{
	int evaluations = 0;

	(void)argv;
	for (int fd = 3; fd < 6; fd++)
		lttng_ust_marker(net, accept, "fd %d peer %s took %f ms", fd, "local", fd / 2.0);
	lttng_ust_marker(test, counted, "n %d", ++evaluations);
	errno = ENOENT;
	lttng_ust_marker(test, failed, "open: %m");
	if (errno != ENOENT)
		return 1;
	at_the_edge_of_memory();
	printf("%d\n", evaluations);
	fflush(stdout);
	/* With an argument, it stays to be listed. */
	return argc > 1 && getchar() != EOF;
}
