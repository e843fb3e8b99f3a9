/*
 * usage: store REQUESTS
 *
 * A key-value server on loopback, with an event for each request, and a client that sends it
 * lines of "S key value" and "G key" 64 at a time. Prints the requests served in a second.
 */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench-tp.h"
#include "timing.h"

#define PIPELINE 64
#define KEYS 4096

static struct entry {
	char key[24];
	char value[40];
} table[2 * KEYS];

static struct entry *find(const char *key)
{
	unsigned int idx = 0;

	for (const char *c = key; *c; c++)
		idx = idx * 131 + (unsigned char)*c;
	for (idx *= 2654435761U;; idx++) {
		struct entry *entry = &table[idx % (2 * KEYS)];

		if (!entry->key[0] || !strcmp(entry->key, key))
			return entry;
	}
}

static void answer(char *line, int id, FILE *out)
{
	char *rest = line + 2, *key = strsep(&rest, " \n");
	struct entry *entry = find(key);
	struct request request = {id, (long)strlen(entry->value), 0.5, (unsigned long)entry, key};

	if (line[0] == 'S') {
		snprintf(entry->key, sizeof(entry->key), "%s", key);
		snprintf(entry->value, sizeof(entry->value), "%s", strsep(&rest, "\n"));
	}
	fprintf(out, "%s\n", entry->value);
	lttng_ust_tracepoint(bench, five, &request);
}

static void open_streams(int fd, FILE **in, FILE **out)
{
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
	*in = fdopen(fd, "r");
	*out = fdopen(dup(fd), "w");
	if (!*in || !*out)
		exit(1);
}

static void serve(int fd)
{
	char line[128];
	FILE *in, *out;

	open_streams(fd, &in, &out);
	for (int id = 1; fgets(line, sizeof(line), in); id++) {
		answer(line, id, out);
		if (id % PIPELINE == 0)
			fflush(out);
	}
}

static void ask(int fd, int requests)
{
	int64_t start = clock_ns(CLOCK_MONOTONIC);
	char line[128];
	FILE *in, *out;

	open_streams(fd, &in, &out);
	for (int sent = 0; sent < requests;) {
		for (int i = 0; i < PIPELINE; i++, sent++)
			fprintf(out, sent % 5 ? "G user:%d\n" : "S user:%d some-value\n",
				sent % KEYS);
		fflush(out);
		for (int i = 0; i < PIPELINE; i++) {
			if (!fgets(line, sizeof(line), in))
				exit(1);
		}
	}
	printf("%.0f\n", requests * 1e9 / (double)(clock_ns(CLOCK_MONOTONIC) - start));
	fflush(stdout);
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	int listener = socket(AF_INET, SOCK_STREAM, 0), status = 1;
	struct sockaddr *name = (struct sockaddr *)&address;
	socklen_t size = sizeof(address);

	if (argc != 2 || bind(listener, name, size) || listen(listener, 1) ||
	    getsockname(listener, name, &size))
		return 1;
	if (!fork()) {
		int fd = socket(AF_INET, SOCK_STREAM, 0);

		if (connect(fd, name, size))
			_exit(1);
		ask(fd, number(argv[1]));
		_exit(0);
	}
	serve(accept(listener, NULL, NULL));
	wait(&status);
	return status != 0;
}
