/* forker N: forks N children while another thread keeps looking for new libraries. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/ust-event.h>

void lttng_ust_dl_update(void *caller);

static void *keep_looking(void *unused)
{
	for (;;) {
		lttng_ust_dl_update(NULL);
		usleep(1);
	}
	return unused;
}

/* Declaring an event waits until the daemon has heard from this process. */
static int join_session(void)
{
	const struct lttng_ust_schema_event schema = {.name = "forker:joined"};
	struct lttng_ust_event *event;

	return lttng_ust_event_create(&schema, &event);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 2 || pthread_create(&thread, NULL, keep_looking, NULL))
		return 1;
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		int status = 1;
		pid_t child = fork();

		if (child == 0)
			_exit(join_session() != 0);
		if (waitpid(child, &status, 0) != child || status)
			return 1;
	}
	_exit(0);
}
