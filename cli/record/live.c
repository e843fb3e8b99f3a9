#include "cli/record/live.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/record/queue.h"
#include "cli/report/listing.h"

/* Of the events that wait to be printed. */
#define QUEUE_LIMIT (64 << 20)

struct live {
	struct sink sink;
	const struct options *options;
	struct queue *queue;
	pthread_t thread;
	_Atomic bool has_stopped; /* printing */
	_Atomic bool has_failed;
};

static struct live *live_of(struct sink *sink)
{
	return CONTAINER_OF(sink, struct live, sink);
}

static bool declare(struct sink *sink, const char *text, size_t size)
{
	queue_declare(live_of(sink)->queue, text, size);
	return !sink->next || sink->next->ops->declare(sink->next, text, size);
}

static bool write_packet(struct sink *sink, const struct packet *packet)
{
	if (!live_of(sink)->has_stopped)
		queue_write(live_of(sink)->queue, packet);
	return !sink->next || sink->next->ops->write(sink->next, packet);
}

static void finish(struct sink *sink, uint32_t cpu)
{
	if (sink->next)
		sink->next->ops->finish(sink->next, cpu);
}

static void annotate(struct sink *sink, const char *lines, size_t size)
{
	if (!live_of(sink)->has_stopped)
		queue_annotate(live_of(sink)->queue, lines, size);
	if (sink->next)
		sink->next->ops->annotate(sink->next, lines, size);
}

static bool is_awaited(struct sink *sink)
{
	return !live_of(sink)->has_stopped ||
	       (sink->next && sink->next->ops->is_awaited(sink->next));
}

static void advance(struct sink *sink, uint64_t time)
{
	queue_advance(live_of(sink)->queue, time);
	if (sink->next)
		sink->next->ops->advance(sink->next, time);
}

static const struct sink_ops ops = {.declare = declare,
				    .write = write_packet,
				    .finish = finish,
				    .annotate = annotate,
				    .is_awaited = is_awaited,
				    .advance = advance};

static void *print(void *argument)
{
	struct live *live = argument;
	struct reader *reader = queue_open_reader(live->queue);
	struct query query = {.follows = true};
	struct listing listing;

	reader_await_origin(reader);
	selection_bind(&query.selection, reader);
	listing_init(&listing, &query, reader);
	output_open_stdout(&listing.output, COLOUR_AUTO, false);
	listing_print(&listing, reader);
	live->has_failed = !output_close(&listing.output, true);
	live->has_stopped = true;
	/* Nobody is left to record for, and no command has to be seen to its end. */
	if (listing.output.error && live->options->pid_count && !live->sink.next)
		kill(getpid(), SIGTERM);
	listing_fini(&listing);
	selection_fini(&query.selection);
	return NULL;
}

struct live *live_start(const struct options *options, struct sink *next)
{
	struct live *live = must(calloc(1, sizeof(*live)));

	live->sink.ops = &ops;
	live->sink.next = next;
	live->options = options;
	live->queue = queue_create((struct queue_setup){.limit = QUEUE_LIMIT,
							.starts_midway = options->pid_count ||
									 options->trigger_count});
	if (next)
		uuid_copy(live->sink.uuid, next->uuid);
	else
		uuid_generate_random(live->sink.uuid);
	errno = pthread_create(&live->thread, NULL, print, live);
	if (!errno)
		return live;
	cli_message("cannot start the thread of --live: %m");
	free(live);
	return NULL;
}

struct sink *live_sink(struct live *live)
{
	return &live->sink;
}

static bool is_told_to_end(int signal_fd)
{
	struct pollfd ready = {.fd = signal_fd, .events = POLLIN};
	struct signalfd_siginfo info;

	return poll(&ready, 1, READER_WAIT_MS) > 0 && read(signal_fd, &info, sizeof(info)) > 0 &&
	       (info.ssi_signo == SIGINT || info.ssi_signo == SIGTERM ||
		info.ssi_signo == SIGQUIT || info.ssi_signo == SIGHUP);
}

void live_finish(struct live *live, int signal_fd, struct totals *totals)
{
	const uint64_t dropped = queue_dropped_count(live->queue);

	queue_close(live->queue);
	while (!live->has_stopped && !is_told_to_end(signal_fd))
		;
	if (!live->has_stopped)
		cli_message("interrupted before the last events were shown");
	if (!live->sink.next) {
		live->sink.write_error = live->has_failed ? EIO : 0;
		totals->lost_unshown = dropped;
		totals->lost += dropped;
		totals->events -= dropped;
	} else if (dropped) {
		cli_message("%s event%s only in the trace: standard output did not keep up",
			    grouped(dropped).text, dropped == 1 ? " is" : "s are");
	}
}
