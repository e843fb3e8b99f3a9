#include "cli/record/buffers.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <lttng/ust-ctl-daemon.h>

#include "cli/message.h"
#include "cli/record/rules.h"

/* Open packets are written this often, which bounds what a killed recorder takes with it. */
#define FLUSH_PERIOD_US 500000
#define RINGS_PER_WORKER 4
#define MAX_WORKERS 16

struct ring {
	struct lttng_ust_ctl_consumer_stream *source;
	struct lttng_ust_abi_object_data *object;
	unsigned long snapshot_pos; /* where the last snapshot ended */
	struct stream stream;
};

/* Serves every `worker_count`th ring, from `first_idx`. */
struct worker {
	struct buffers *buffers;
	pthread_t thread;
	bool is_running;
	size_t first_idx;
	unsigned char *copy; /* room for a packet */
};

struct buffers {
	const struct options *options;
	struct lttng_ust_ctl_consumer_channel *channel;
	struct lttng_ust_abi_object_data *object;
	struct ring *rings;
	size_t ring_count;
	struct worker workers[MAX_WORKERS];
	size_t worker_count;
	int stop_fd;
};

/* Copies the held packet before checking it, since a process could change it in between. */
static void take_packet(const struct worker *worker, struct ring *ring,
			int (*release)(struct lttng_ust_ctl_consumer_stream *))
{
	struct lttng_ust_ctl_packet packet;
	const bool is_sound = !lttng_ust_ctl_get_packet(ring->source, &packet) &&
			      packet.size >= sizeof(struct packet_header) &&
			      packet.size <= worker->buffers->options->subbuf_size;

	if (is_sound)
		memcpy(worker->copy, packet.data, packet.size);
	release(ring->source);
	if (is_sound)
		stream_write(&ring->stream, worker->copy, packet.size, packet.event_count);
	else
		ring->stream.counts.damaged_packets++;
}

/* Returns whether the limit was reached, so that more may be waiting. */
static bool take_packets(const struct worker *worker, struct ring *ring, uint64_t limit)
{
	for (; limit && !lttng_ust_ctl_get_next_subbuf(ring->source); limit--)
		take_packet(worker, ring, lttng_ust_ctl_put_next_subbuf);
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

static void *work(void *argument)
{
	const struct worker *worker = argument;
	const struct buffers *buffers = worker->buffers;
	struct pollfd *fds = must(calloc(buffers->ring_count + 1, sizeof(*fds)));
	bool has_more = false;
	nfds_t count = 0;

	fds[count++] = (struct pollfd){.fd = buffers->stop_fd, .events = POLLIN};
	for (size_t i = worker->first_idx; i < buffers->ring_count; i += buffers->worker_count)
		fds[count++] = (struct pollfd){
			.fd = lttng_ust_ctl_stream_get_wait_fd(buffers->rings[i].source),
			.events = POLLIN};
	while (poll(fds, count, has_more ? 0 : -1) < 0 || !fds[0].revents)
		has_more = serve_rings(worker, fds + 1, has_more);
	free(fds);
	return NULL;
}

static int create_rings(struct buffers *buffers, const struct stream_setup *setup)
{
	const struct options *options = buffers->options;
	struct lttng_ust_ctl_consumer_channel_attr attr = {.type = LTTNG_UST_ABI_CHAN_PER_CPU,
							   .subbuf_size = options->subbuf_size,
							   .num_subbuf = options->subbuf_count,
							   .overwrite = options->snapshot,
							   .output = LTTNG_UST_ABI_MMAP,
							   .blocking_timeout =
								   options->blocking ? -1 : 0};
	const int count = lttng_ust_ctl_get_nr_stream_per_channel();
	int result;

	attr.switch_timer_interval = options->snapshot ? 0 : FLUSH_PERIOD_US;
	memcpy(attr.uuid, setup->trace->uuid, sizeof(attr.uuid));
	result = lttng_ust_ctl_create_memory_channel(&attr, count, &buffers->channel)
			 ?: lttng_ust_ctl_create_channel_data(buffers->channel, &buffers->object);
	buffers->rings = must(calloc(count, sizeof(struct ring)));
	for (int cpu = 0; !result && cpu < count; cpu++) {
		struct ring *ring = &buffers->rings[cpu];

		ring->source = lttng_ust_ctl_create_stream(buffers->channel, cpu);
		if (!ring->source)
			return -ENOMEM;
		buffers->ring_count++;
		stream_init(&ring->stream, setup, cpu);
		result = lttng_ust_ctl_create_stream_data(ring->source, &ring->object);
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

		*worker = (struct worker){.buffers = buffers,
					  .first_idx = i,
					  .copy = must(malloc(buffers->options->subbuf_size))};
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
		object_destroy(buffers->rings[i].object);
		lttng_ust_ctl_destroy_stream(buffers->rings[i].source);
	}
	for (size_t i = 0; i < buffers->worker_count; i++)
		free(buffers->workers[i].copy);
	object_destroy(buffers->object);
	if (buffers->channel)
		lttng_ust_ctl_destroy_channel(buffers->channel);
	close(buffers->stop_fd);
	free(buffers->rings);
	free(buffers);
}

struct buffers *buffers_create(const struct options *options, const struct stream_setup *setup)
{
	struct buffers *buffers = must(calloc(1, sizeof(*buffers)));
	int result;

	buffers->options = options;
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
					: "lower --subbuf-size or --num-subbuf");
	stop_workers(buffers);
	destroy(buffers);
	return NULL;
}

int buffers_send(const struct buffers *buffers, int sock, int session,
		 struct lttng_ust_abi_object_data **channel)
{
	int result = lttng_ust_ctl_duplicate_ust_object_data(channel, buffers->object);

	result = result ?: lttng_ust_ctl_send_channel_to_ust(sock, session, *channel);
	for (size_t i = 0; !result && i < buffers->ring_count; i++)
		result = lttng_ust_ctl_send_stream_to_ust(sock, *channel, buffers->rings[i].object);
	return result;
}

static void snapshot_ring(const struct worker *worker, struct ring *ring)
{
	const struct options *options = worker->buffers->options;
	/* A flush may add empty packets to those that the sub-buffers hold. */
	const unsigned long most = 2 * options->subbuf_count * options->subbuf_size;
	unsigned long pos, end_pos;

	if (lttng_ust_ctl_flush_buffer(ring->source, 1) || lttng_ust_ctl_snapshot(ring->source) ||
	    lttng_ust_ctl_snapshot_get_consumed(ring->source, &pos) ||
	    lttng_ust_ctl_snapshot_get_produced(ring->source, &end_pos))
		return;
	if (end_pos - pos > most)
		pos = end_pos - most;
	if (end_pos - ring->snapshot_pos < end_pos - pos)
		pos = ring->snapshot_pos;
	for (; (long)(end_pos - pos) > 0; pos += options->subbuf_size) {
		if (!lttng_ust_ctl_get_subbuf(ring->source, &(unsigned long){pos}))
			take_packet(worker, ring, lttng_ust_ctl_put_subbuf);
	}
	ring->snapshot_pos = end_pos;
}

void buffers_snapshot(struct buffers *buffers)
{
	for (size_t i = 0; i < buffers->ring_count; i++)
		snapshot_ring(&buffers->workers[0], &buffers->rings[i]);
}

struct totals buffers_totals(const struct buffers *buffers)
{
	struct totals totals = {0};

	for (size_t i = 0; i < buffers->ring_count; i++) {
		const struct stream_counts *counts = &buffers->rings[i].stream.counts;

		totals.events += counts->events;
		totals.bytes += counts->bytes;
		totals.lost += counts->lost_in_ring;
		totals.lost_damaged += counts->lost_damaged;
		totals.lost_unwritten += counts->lost_unwritten;
		totals.damaged_packets += counts->damaged_packets;
	}
	totals.lost += totals.lost_damaged + totals.lost_unwritten;
	return totals;
}

/* The limits keep a process that outlives the recording from prolonging it. */
static void drain_ring(const struct worker *worker, struct ring *ring)
{
	const uint64_t limit = worker->buffers->options->subbuf_count + 2;

	take_packets(worker, ring, limit);
	lttng_ust_ctl_flush_buffer(ring->source, 1);
	take_packets(worker, ring, limit);
}

static void add_ring_totals(struct lttng_ust_ctl_stream_totals *sum, struct ring *ring)
{
	struct lttng_ust_ctl_stream_totals part;

	if (lttng_ust_ctl_get_stream_totals(ring->source, &part))
		return;
	stream_note_losses(&ring->stream, part.lost_full + part.lost_too_big + part.lost_no_memory +
						  part.lost_clock + part.lost_undeclared);
	sum->recorded += part.recorded;
	sum->lost_full += part.lost_full;
	sum->lost_too_big += part.lost_too_big;
	sum->lost_no_memory += part.lost_no_memory;
	sum->lost_clock += part.lost_clock;
	sum->lost_undeclared += part.lost_undeclared;
	sum->damaged_packets += part.damaged_packets;
}

struct totals buffers_finish(struct buffers *buffers)
{
	struct lttng_ust_ctl_stream_totals rings = {0};
	struct totals totals;

	stop_workers(buffers);
	for (size_t i = 0; i < buffers->ring_count; i++) {
		struct ring *ring = &buffers->rings[i];

		(buffers->options->snapshot ? snapshot_ring : drain_ring)(buffers->workers, ring);
		add_ring_totals(&rings, ring);
		stream_finish(&ring->stream);
	}
	totals = buffers_totals(buffers);
	totals.rings = rings;
	totals.damaged_packets += rings.damaged_packets;
	destroy(buffers);
	return totals;
}
