#include "liblttng-ust-ctl/core/relay.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/sealed.h"
#include "common/base/table.h"
#include "common/trigger/queue.h"
#include "common/wire/socket.h"
#include "liblttng-ust-ctl/core/captures.h"

#define STACK_BYTES (256 << 10)
#define FULL_PIPE_WAIT_MS 20

struct relay_rule {
	struct table_node node; /* its hash is the token */
	struct relay *relay;
	size_t capture_count;
	bool takes_blobs;
	bool is_enabled;
};

struct relay {
	int pipe_fd; /* -1 once destroyed */
	relay_encoder *encode;
	struct queue *queue;
	uint32_t read_pos; /* the thread's, while it runs */
	pthread_t thread;
	bool has_thread;
	bool must_stop;
	pthread_mutex_t lock; /* over the rules, which the thread reads */
	struct table rules;
};

static bool may_pass(struct relay *relay, const struct notification *notification)
{
	bool passes = false;

	pthread_mutex_lock(&relay->lock);
	TABLE_FOR_EACH (node, &relay->rules, notification->token) {
		const struct relay_rule *rule = CONTAINER_OF(node, struct relay_rule, node);

		passes |= rule->is_enabled &&
			  captures_are_valid(notification->captures, notification->capture_size,
					     rule->capture_count, rule->takes_blobs);
	}
	pthread_mutex_unlock(&relay->lock);
	return passes;
}

enum outcome {
	MOVED,
	QUEUE_EMPTY,
	PIPE_FULL,
};

/* Moves the oldest notification, or drops it if it is wrong or the pipe is closed. */
static enum outcome move_one(struct relay *relay, bool skip_unfinished)
{
	struct notification notification;
	unsigned char bytes[PIPE_BUF];
	uint32_t end_pos;
	const enum queue_slot slot =
		queue_peek(relay->queue, relay->read_pos, &notification, &end_pos);

	if (slot == QUEUE_SLOT_NONE || (slot == QUEUE_SLOT_UNFINISHED && !skip_unfinished))
		return QUEUE_EMPTY;
	if (slot == QUEUE_SLOT_READY && may_pass(relay, &notification) &&
	    write(relay->pipe_fd, bytes, relay->encode(&notification, bytes)) < 0 &&
	    errno == EAGAIN)
		return PIPE_FULL;
	queue_release(relay->queue, relay->read_pos, end_pos);
	__atomic_store_n(&relay->read_pos, end_pos, __ATOMIC_RELEASE);
	return MOVED;
}

static bool await_pipe(const struct relay *relay)
{
	struct pollfd pipe = {.fd = relay->pipe_fd, .events = POLLOUT};

	return poll(&pipe, 1, FULL_PIPE_WAIT_MS) > 0;
}

/* While the daemon lags, the queue fills, and applications count what it refuses. */
static void *run(void *argument)
{
	struct relay *relay = argument;

	while (!__atomic_load_n(&relay->must_stop, __ATOMIC_ACQUIRE)) {
		const enum outcome outcome = move_one(relay, false);

		if (outcome == QUEUE_EMPTY)
			queue_await_bell(relay->queue);
		else if (outcome == PIPE_FULL)
			await_pipe(relay);
	}
	return NULL;
}

static int start_thread(struct relay *relay)
{
	pthread_attr_t attributes;
	sigset_t all;
	int error;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	relay->must_stop = false;
	error = pthread_attr_setsigmask_np(&attributes, &all);
	if (!error)
		error = pthread_create(&relay->thread, &attributes, run, relay);
	pthread_attr_destroy(&attributes);
	relay->has_thread = !error;
	return -error;
}

static void stop_thread(struct relay *relay)
{
	__atomic_store_n(&relay->must_stop, true, __ATOMIC_RELEASE);
	/* Again and again, since an application can clear the bell. */
	while (relay->has_thread) {
		struct timespec deadline;

		queue_ring_bell(relay->queue, true);
		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_nsec += FULL_PIPE_WAIT_MS * 1000000L;
		deadline.tv_sec += deadline.tv_nsec / 1000000000;
		deadline.tv_nsec %= 1000000000;
		relay->has_thread =
			pthread_timedjoin_np(relay->thread, NULL, &deadline) == ETIMEDOUT;
	}
}

/* The daemon may be waiting for us, so the pipe grows to take one lap of the queue. */
static void drain(struct relay *relay, bool is_last)
{
	const uint32_t start_pos = relay->read_pos;
	enum outcome outcome = MOVED;
	bool has_grown = false;

	while (outcome != QUEUE_EMPTY && relay->read_pos - start_pos < QUEUE_BYTES) {
		outcome = move_one(relay, is_last);
		if (outcome != PIPE_FULL)
			continue;
		if (!has_grown) {
			fcntl(relay->pipe_fd, F_SETPIPE_SZ, 4 * QUEUE_BYTES);
			has_grown = true;
		} else if (!await_pipe(relay)) {
			lttng_ust_log_error("dropping notifications that the daemon does not read");
			return;
		}
	}
}

static void close_queue(struct relay *relay)
{
	if (!relay->queue)
		return;
	__atomic_store_n(&relay->queue->is_closed, true, __ATOMIC_SEQ_CST);
	stop_thread(relay);
	drain(relay, true);
	munmap(relay->queue, sizeof(*relay->queue));
	relay->queue = NULL;
	relay->read_pos = 0;
}

static void flush_queue(struct relay *relay, bool is_last)
{
	if (!relay->queue || __atomic_load_n(&relay->read_pos, __ATOMIC_ACQUIRE) ==
				     __atomic_load_n(&relay->queue->write_pos, __ATOMIC_RELAXED))
		return;
	stop_thread(relay);
	drain(relay, is_last);
	if (start_thread(relay))
		close_queue(relay);
}

int relay_create(int pipe_fd, relay_encoder *encode, struct relay **result)
{
	struct relay *relay = malloc(sizeof(*relay));
	const int fd = relay ? fcntl(pipe_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;

	if (fd < 0) {
		const int error = errno;

		free(relay);
		return -error;
	}
	fcntl(fd, F_SETFL, O_NONBLOCK);
	*relay = (struct relay){.pipe_fd = fd, .encode = encode, .lock = PTHREAD_MUTEX_INITIALIZER};
	*result = relay;
	return 0;
}

static void free_if_unused(struct relay *relay)
{
	if (relay->pipe_fd >= 0 || relay->rules.count)
		return;
	free(relay->rules.buckets);
	free(relay);
}

void relay_destroy(struct relay *relay)
{
	if (!relay)
		return;
	close_queue(relay);
	wire_close(&relay->pipe_fd);
	free_if_unused(relay);
}

int relay_start(struct relay *relay, int *queue_fd)
{
	void *memory;
	int fd, result;

	*queue_fd = -1;
	if (relay->queue)
		return 0;
	fd = sealed_file_create("lttng-ust-notifications");
	if (fd < 0)
		return fd;
	result = sealed_file_resize(fd, sizeof(struct queue));
	if (result)
		goto close_file;
	memory = mmap(NULL, sizeof(struct queue), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED) {
		result = -errno;
		goto close_file;
	}
	relay->queue = memory;
	result = start_thread(relay);
	if (!result) {
		*queue_fd = fd;
		return 0;
	}
	close_queue(relay);
close_file:
	close(fd);
	return result;
}

void relay_cancel(struct relay *relay)
{
	close_queue(relay);
}

struct relay_rule *relay_add_rule(struct relay *relay, uint64_t token)
{
	struct relay_rule *rule = calloc(1, sizeof(*rule));
	int error;

	if (!rule)
		return NULL;
	rule->relay = relay;
	pthread_mutex_lock(&relay->lock);
	error = table_add(&relay->rules, &rule->node, token);
	pthread_mutex_unlock(&relay->lock);
	if (!error)
		return rule;
	free(rule);
	return NULL;
}

void relay_add_capture(struct relay_rule *rule, bool takes_blobs)
{
	pthread_mutex_lock(&rule->relay->lock);
	rule->capture_count++;
	rule->takes_blobs = takes_blobs;
	pthread_mutex_unlock(&rule->relay->lock);
}

void relay_enable_rule(struct relay_rule *rule)
{
	pthread_mutex_lock(&rule->relay->lock);
	rule->is_enabled = true;
	pthread_mutex_unlock(&rule->relay->lock);
}

void relay_remove_rule(struct relay_rule *rule, bool application_is_gone)
{
	struct relay *relay;

	if (!rule)
		return;
	relay = rule->relay;
	flush_queue(relay, application_is_gone);
	pthread_mutex_lock(&relay->lock);
	table_remove(&relay->rules, &rule->node);
	pthread_mutex_unlock(&relay->lock);
	free(rule);
	free_if_unused(relay);
}
