#include "cli/record/buffers.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "common/base/monotonic.h"
#include "liblttng-ust-ctl/core/call.h"

/* Open packets are written this often, which bounds what a killed recorder takes with it. */
#define FLUSH_PERIOD_US 500000
/* The same, while someone is waiting for them. An event then waits for two periods at most. */
#define PROMPT_PERIOD_MS 25
#define RINGS_PER_WORKER 4
#define MAX_WORKERS 16

/* A ring, and the stream that it feeds. */
struct feed {
	consumer_stream *source;
	uint64_t snapshot_seq; /* where the last snapshot ended */
	uint64_t reached_time; /* before which all its events are in the sink */
	struct stream stream;
};

/* Serves every `worker_count`th ring, from `first_idx`. */
struct worker {
	struct buffers *buffers;
	pthread_t thread;
	bool is_running;
	size_t first_idx;
	unsigned char *copy;   /* room for a packet */
	uint64_t reached_time; /* the least of its rings'; under the lock */
};

struct buffers {
	const struct options *options;
	struct sched *sched;
	consumer_channel *channel;
	struct feed *rings;
	size_t ring_count;
	struct worker workers[MAX_WORKERS];
	size_t worker_count;
	int stop_fd;
	struct sink *sink;
	pthread_mutex_t lock;
};

/* Copies the held packet before checking it, since a process could change it in between. */
static void take_packet(const struct worker *worker, struct feed *feed,
			int (*release)(consumer_stream *))
{
	const struct ring_packet packet = *feed->source->held;

	memcpy(worker->copy, packet.bytes, packet.size);
	release(feed->source);
	stream_write(&feed->stream, worker->copy, packet.size, packet.event_count);
}

/* Returns whether the limit was reached, so that more may be waiting. */
static bool take_packets(const struct worker *worker, struct feed *feed, uint64_t limit)
{
	for (; limit && !consumer_get_next(feed->source); limit--)
		take_packet(worker, feed, consumer_put_next);
	return !limit;
}

/* One turn for each ring that has news. Returns whether another is due at once. */
static bool serve_rings(const struct worker *worker, struct pollfd *fds, bool visit_all)
{
	const struct buffers *buffers = worker->buffers;
	bool has_more = false;

	for (size_t i = worker->first_idx; i < buffers->ring_count;
	     i += buffers->worker_count, fds++) {
		char wakeups[256];

		if (fds->revents && read(fds->fd, wakeups, sizeof(wakeups)) == 0)
			fds->fd = -1;
		if (fds->revents || visit_all)
			has_more |= take_packets(worker, &buffers->rings[i], 2);
	}
	return has_more;
}

/* A ring that has delivered nothing since the last time is flushed. A busy one is left alone. */
static uint64_t catch_up(const struct worker *worker, struct feed *feed)
{
	const uint64_t now = clock_now(feed->stream.setup.clock->source);

	if (feed->stream.time <= feed->reached_time && !consumer_flush(feed->source, 1) &&
	    !take_packets(worker, feed, worker->buffers->options->subbuf_count + 2))
		feed->reached_time = stream_trace_time(&feed->stream, now);
	return feed->reached_time = ring_max(feed->reached_time, feed->stream.time);
}

/* Tells the sink up to which time it has the events of all rings. */
static void advance(struct worker *worker)
{
	struct buffers *buffers = worker->buffers;
	uint64_t time = UINT64_MAX;

	for (size_t i = worker->first_idx; i < buffers->ring_count; i += buffers->worker_count) {
		const uint64_t reached_time = catch_up(worker, &buffers->rings[i]);

		time = MIN(time, reached_time);
	}
	if (!worker->first_idx)
		sched_flush(buffers->sched);
	pthread_mutex_lock(&buffers->lock);
	worker->reached_time = time;
	for (size_t i = 0; i < buffers->worker_count; i++)
		time = MIN(time, buffers->workers[i].reached_time);
	if (time)
		buffers->sink->ops->advance(buffers->sink, time);
	pthread_mutex_unlock(&buffers->lock);
}

/* Returns the milliseconds until it is due again. */
static int advance_if_due(struct worker *worker, int64_t *due_ms)
{
	struct sink *sink = worker->buffers->sink;
	const int64_t now_ms = monotonic_ms();

	if (now_ms >= *due_ms) {
		if (sink->ops->is_awaited(sink))
			advance(worker);
		*due_ms = now_ms + PROMPT_PERIOD_MS;
	}
	return (int)(*due_ms - now_ms);
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	const struct buffers *buffers = worker->buffers;
	struct pollfd *fds = must(calloc(buffers->ring_count + 1, sizeof(*fds)));
	bool has_more = false;
	int64_t due_ms = monotonic_ms() + PROMPT_PERIOD_MS;
	int wait_ms = PROMPT_PERIOD_MS;
	nfds_t count = 0;

	fds[count++] = (struct pollfd){.fd = buffers->stop_fd, .events = POLLIN};
	for (size_t i = worker->first_idx; i < buffers->ring_count; i += buffers->worker_count)
		fds[count++] = (struct pollfd){.fd = buffers->rings[i].source->pipe.wait_fd,
					       .events = POLLIN};
	while (poll(fds, count, has_more ? 0 : wait_ms) < 0 || !fds[0].revents) {
		has_more = serve_rings(worker, fds + 1, has_more);
		wait_ms = advance_if_due(worker, &due_ms);
	}
	free(fds);
	return NULL;
}

static int create_rings(struct buffers *buffers, const struct stream_setup *setup)
{
	const struct options *options = buffers->options;
	struct channel_settings settings = {.overwrites = options->snapshot,
					    .subbuf_size = options->subbuf_size,
					    .subbuf_count = options->subbuf_count,
					    .switch_timer_us =
						    options->snapshot ? 0 : FLUSH_PERIOD_US,
					    .blocking_timeout_us = options->blocking ? -1 : 0,
					    .clock = setup->clock->source};
	const int count = consumer_default_stream_count();
	int result;

	if (setup->clock->ticks)
		settings.gap_shift = tick_map_gap_shift(setup->clock->ticks);
	memcpy(settings.uuid, setup->sink->uuid, sizeof(settings.uuid));
	result = consumer_channel_create(&settings, NULL, count, &buffers->channel);
	buffers->rings = must(calloc(count, sizeof(struct feed)));
	for (int cpu = 0; !result && cpu < count; cpu++) {
		struct feed *feed = &buffers->rings[cpu];

		feed->source = consumer_stream_create(buffers->channel, cpu);
		if (!feed->source)
			return -errno;
		buffers->ring_count++;
		stream_init(&feed->stream, setup, cpu);
	}
	return result;
}

static int start_workers(struct buffers *buffers)
{
	const size_t wanted = (buffers->ring_count + RINGS_PER_WORKER - 1) / RINGS_PER_WORKER;

	buffers->worker_count = wanted < MAX_WORKERS ? wanted : MAX_WORKERS;
	for (size_t i = 0; i < buffers->worker_count; i++) {
		struct worker *worker = &buffers->workers[i];
		int error = 0;

		worker->buffers = buffers;
		worker->first_idx = i;
		worker->copy = must(malloc(buffers->options->subbuf_size));
		if (!buffers->options->snapshot)
			error = pthread_create(&worker->thread, NULL, work, worker);
		if (error)
			return -error;
		worker->is_running = !buffers->options->snapshot;
	}
	return 0;
}

static void stop_workers(struct buffers *buffers)
{
	eventfd_write(buffers->stop_fd, 1);
	for (size_t i = 0; i < buffers->worker_count; i++) {
		if (buffers->workers[i].is_running)
			pthread_join(buffers->workers[i].thread, NULL);
	}
}

static void destroy(struct buffers *buffers)
{
	for (size_t i = 0; i < buffers->ring_count; i++) {
		consumer_stream_destroy(buffers->rings[i].source);
	}
	for (size_t i = 0; i < buffers->worker_count; i++)
		free(buffers->workers[i].copy);
	if (buffers->channel)
		consumer_channel_destroy(buffers->channel);
	sched_destroy(buffers->sched);
	close(buffers->stop_fd);
	free(buffers->rings);
	free(buffers);
}

struct buffers *buffers_create(const struct options *options, const struct stream_setup *setup,
			       struct sched *sched)
{
	struct buffers *buffers = must(calloc(1, sizeof(*buffers)));
	int result;

	buffers->options = options;
	buffers->sched = sched;
	buffers->sink = setup->sink;
	pthread_mutex_init(&buffers->lock, NULL);
	buffers->stop_fd = eventfd(0, EFD_CLOEXEC);
	result = buffers->stop_fd < 0 ? -errno : create_rings(buffers, setup);
	result = result ?: start_workers(buffers);
	if (!result)
		return buffers;
	cli_message("cannot create %s sub-buffers of %s for each CPU: %s; %s",
		    grouped(options->subbuf_count).text, byte_size(options->subbuf_size).text,
		    strerror(-result),
		    result == -EFBIG    ? "raise `ulimit -f`, which also limits shared memory"
		    : result == -EMFILE ? "raise `ulimit -n`"
		    : result == -EAGAIN ? "raise `ulimit -u`, which limits threads, or `ulimit -v`"
					: "lower --subbuf-size or --num-subbuf");
	stop_workers(buffers);
	destroy(buffers);
	return NULL;
}

int buffers_send(const struct buffers *buffers, int sock, int session)
{
	const int channel = call_create_channel(sock, session, buffers->ring_count,
						buffers->channel->settings.clock);
	int error = channel < 0 ? channel : 0;

	for (size_t i = 0; !error && i < buffers->ring_count; i++)
		error = call_with_descriptor(sock, WIRE_ADD_RING, channel, (int)i,
					     buffers->rings[i].source->ring_fd);
	return error ?: channel;
}

static void snapshot_ring(const struct worker *worker, struct feed *feed)
{
	/* A flush may add empty packets to those that the sub-buffers hold. */
	const uint64_t most = 2 * worker->buffers->options->subbuf_count;
	uint64_t seq, end_seq;

	if (consumer_flush(feed->source, 1) || consumer_snapshot(feed->source))
		return;
	seq = ring_max(feed->source->saved.consumed_seq, feed->snapshot_seq);
	end_seq = feed->source->saved.produced_seq;
	for (seq = ring_max(seq, end_seq > most ? end_seq - most : 0); seq < end_seq; seq++) {
		if (!consumer_get_at(feed->source, seq))
			take_packet(worker, feed, consumer_put);
	}
	feed->snapshot_seq = end_seq;
}

void buffers_snapshot(struct buffers *buffers)
{
	const struct stream *any = &buffers->rings[0].stream;
	const uint64_t now = clock_now(any->setup.clock->source);

	for (size_t i = 0; i < buffers->ring_count; i++)
		snapshot_ring(&buffers->workers[0], &buffers->rings[i]);
	sched_flush(buffers->sched);
	buffers->sink->ops->advance(buffers->sink, stream_trace_time(any, now));
}

struct totals buffers_totals(const struct buffers *buffers)
{
	const struct sched_totals switches = sched_totals(buffers->sched);
	struct totals totals = {
		.events = switches.recorded, .lost = switches.lost, .switches = switches};

	for (size_t i = 0; i < buffers->ring_count; i++) {
		const struct stream_counts *counts = &buffers->rings[i].stream.counts;

		totals.events += counts->events;
		totals.lost += counts->lost_in_ring;
		totals.lost_damaged += counts->lost_damaged;
		totals.lost_unwritten += counts->lost_unwritten;
		totals.damaged_packets += counts->damaged_packets;
		totals.doubtful += counts->doubtful;
		totals.id_bits |= counts->id_bits;
	}
	totals.lost += totals.lost_damaged + totals.lost_unwritten;
	return totals;
}

/* The limits keep a process that outlives the recording from prolonging it. */
static void drain_ring(const struct worker *worker, struct feed *feed)
{
	const uint64_t limit = worker->buffers->options->subbuf_count + 2;

	take_packets(worker, feed, limit);
	consumer_flush(feed->source, 1);
	take_packets(worker, feed, limit);
}

static void add_ring_totals(struct stream_totals *sum, struct feed *feed)
{
	struct stream_totals part;
	uint64_t lost = 0;

	if (consumer_totals(feed->source, &part))
		return;
	for (int reason = 0; reason < RING_LOSS_COUNT; reason++) {
		sum->lost[reason] += part.lost[reason];
		lost += part.lost[reason];
	}
	stream_note_losses(&feed->stream, lost);
	sum->recorded += part.recorded;
	sum->damaged_packets += part.damaged_packets;
}

struct totals buffers_finish(struct buffers *buffers)
{
	struct stream_totals rings = {0};
	uint64_t last_time = 0;
	struct totals totals;

	stop_workers(buffers);
	for (size_t i = 0; i < buffers->ring_count; i++) {
		struct feed *feed = &buffers->rings[i];

		(buffers->options->snapshot ? snapshot_ring : drain_ring)(buffers->workers, feed);
		add_ring_totals(&rings, feed);
		stream_finish(&feed->stream);
		last_time = ring_max(last_time, feed->stream.time);
	}
	sched_finish(buffers->sched);
	totals = buffers_totals(buffers);
	totals.rings = rings;
	totals.last_time = last_time;
	totals.damaged_packets += rings.damaged_packets;
	destroy(buffers);
	return totals;
}
