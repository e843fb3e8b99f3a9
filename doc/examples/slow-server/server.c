/*
 * A forking, multi-threaded server in which a few requests are slow. doc/tutorial.md finds out why.
 * The parent plays the clients, so it runs by itself and ends within a second.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <lttng/marker.h>

enum {
	WORKERS = 2,
	THREADS = 4,
	REQUESTS = 400
};

struct request {
	int id;
	char path[28];
};

static int queue[2];
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

static void work(long microseconds)
{
	const struct timespec time = {0, microseconds * 1000};

	nanosleep(&time, NULL);
}

static void use_cache(const struct request *request, long microseconds)
{
	lttng_ust_marker(server, lock_wait_begin, "id=%d", request->id);
	pthread_mutex_lock(&cache_lock);
	lttng_ust_marker(server, lock_wait_end, "id=%d", request->id);

	lttng_ust_marker(server, lock_hold_begin, "id=%d path=%s", request->id, request->path);
	work(microseconds);
	lttng_ust_marker(server, lock_hold_end, "id=%d", request->id);
	pthread_mutex_unlock(&cache_lock);
}

static void *serve(void *unused)
{
	struct request request;

	while (recv(queue[1], &request, sizeof(request), 0) == sizeof(request)) {
		lttng_ust_marker(server, request_begin, "id=%d path=%s", request.id, request.path);
		if (!strcmp(request.path, "/report")) {
			use_cache(&request, 300000);
		} else {
			use_cache(&request, 50);
			work(8000);
		}
		lttng_ust_marker(server, request_end, "id=%d status=%d", request.id, 200);
	}
	return unused;
}

static void run_worker(void)
{
	pthread_t threads[THREADS];

	close(queue[0]);
	for (int i = 0; i < THREADS; i++) {
		if (pthread_create(&threads[i], NULL, serve, NULL))
			exit(EXIT_FAILURE);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	exit(EXIT_SUCCESS);
}

int main(void)
{
	int status, failed = 0;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, queue)) {
		perror("socketpair");
		return EXIT_FAILURE;
	}
	for (int i = 0; i < WORKERS; i++) {
		if (fork() == 0)
			run_worker();
	}
	close(queue[1]);
	for (int id = 1; id <= REQUESTS; id++) {
		struct request request = {id, "/report"};

		if (id != 137)
			snprintf(request.path, sizeof(request.path), "/item/%d", id % 10);
		failed |= send(queue[0], &request, sizeof(request), 0) < 0;
	}
	close(queue[0]);
	while (wait(&status) > 0)
		failed |= status != 0;
	return failed;
}
