#include "cli/record/scheduling.h"

#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/record/switch-event.h"
#include "common/base/monotonic.h"
#include "common/ring/layout.h"

_Static_assert(RING_MAX_COUNT <= SWITCH_FIRST_STREAM, "streams have numbers of their own");

#define PACKET_SIZE (64 << 10)
#define PERIOD_MS 100

/* A packet that waits for the sink. */
struct parcel {
	struct parcel *next;
	struct packet packet;
	struct text events;
};

struct cpu_stream {
	struct parcel *open;   /* or NULL */
	struct parcel *oldest; /* of the closed ones, or NULL */
	struct parcel *newest;
	size_t closed_size;
	uint64_t overwritten; /* packets, before the first of those */
	uint64_t time_ns;     /* of the end of the last packet, or of the open one's last event */
	uint64_t lost_in_kernel;
	uint64_t lost_unwritten;
	struct context_switch last;
};

struct sched {
	const struct options *options;
	struct sink *sink;
	pthread_t thread;
	bool is_running;
	int stop_fd;
	_Atomic uint64_t recorded;
	_Atomic uint64_t lost;
	pthread_mutex_t lock; /* guards what follows */
	struct switches *switches;
	struct switch_encoder encoder;
	size_t cpu_count;
	struct cpu_stream streams[];
};

static void drop_oldest(struct cpu_stream *stream)
{
	struct parcel *parcel = stream->oldest;

	stream->closed_size -= parcel->events.length;
	stream->oldest = parcel->next;
	text_fini(&parcel->events);
	free(parcel);
}

static void write_parcels(struct sched *sched, struct cpu_stream *stream)
{
	for (; stream->oldest; drop_oldest(stream)) {
		struct parcel *parcel = stream->oldest;
		struct packet *packet = &parcel->packet;

		packet->events = (const unsigned char *)parcel->events.bytes;
		packet->size = parcel->events.length;
		packet->lost_total += stream->lost_unwritten;
		packet->overwritten = stream->overwritten;
		stream->overwritten = 0;
		if (sched->sink->ops->write(sched->sink, packet)) {
			sched->recorded += packet->event_count;
		} else {
			stream->lost_unwritten += packet->event_count;
			sched->lost += packet->event_count;
		}
	}
}

static struct parcel *open_parcel(struct sched *sched, struct cpu_stream *stream, uint64_t begin_ns)
{
	if (!stream->open) {
		stream->open = must(calloc(1, sizeof(*stream->open)));
		stream->open->packet = (struct packet){
			.cpu = SWITCH_FIRST_STREAM + (stream - sched->streams), .begin = begin_ns};
	}
	return stream->open;
}

/* A snapshot keeps as much of them as of each CPU's other events. */
static void close_parcel(struct sched *sched, struct cpu_stream *stream)
{
	const struct options *options = sched->options;
	const uint64_t room = MAX(options->subbuf_size * options->subbuf_count, 4 * PACKET_SIZE);
	struct parcel *parcel = stream->open;

	if (!parcel)
		return;
	parcel->packet.end = stream->time_ns;
	parcel->packet.lost_total = stream->lost_in_kernel;
	*(stream->oldest ? &stream->newest->next : &stream->oldest) = parcel;
	stream->newest = parcel;
	stream->closed_size += parcel->events.length;
	stream->open = NULL;
	if (!options->snapshot)
		write_parcels(sched, stream);
	for (; stream->oldest && stream->closed_size > room; stream->overwritten++)
		drop_oldest(stream);
}

/* An empty packet reports them, so that readers know to the nanosecond where the gap is. */
static void note_losses(struct sched *sched, struct cpu_stream *stream, uint64_t count,
			uint64_t until_ns)
{
	close_parcel(sched, stream);
	open_parcel(sched, stream, stream->time_ns);
	stream->lost_in_kernel += count;
	sched->lost += count;
	stream->time_ns = MAX(stream->time_ns, until_ns);
	stream->last = (struct context_switch){0};
	close_parcel(sched, stream);
}

static void add_switch(struct sched *sched, struct cpu_stream *stream, struct context_switch change)
{
	struct parcel *parcel;

	/* A thread that starts while its process is being attached may be followed twice. */
	if (change.tid == stream->last.tid && change.kind == stream->last.kind)
		return;
	stream->last = change;
	change.time_ns = MAX(change.time_ns, stream->time_ns);
	if (!stream->open)
		stream->time_ns = change.time_ns;
	parcel = open_parcel(sched, stream, change.time_ns);
	parcel->packet.id_bits |= packet_id_bit(switch_encode(
		&sched->encoder, &change, change.time_ns - stream->time_ns, &parcel->events));
	parcel->packet.event_count++;
	stream->time_ns = change.time_ns;
	if (parcel->events.length >= PACKET_SIZE)
		close_parcel(sched, stream);
}

/* It stops at the present, or a busy CPU could keep it from the others. */
static void read_ring(struct sched *sched, size_t cpu)
{
	struct cpu_stream *stream = &sched->streams[cpu];
	const uint64_t now_ns = monotonic_ns();
	struct context_switch change = {0};

	while (change.time_ns <= now_ns && switches_next(sched->switches, cpu, &change)) {
		if (change.kind == SWITCH_LOST)
			note_losses(sched, stream, change.lost_count, change.time_ns);
		else
			add_switch(sched, stream, change);
	}
}

static void read_rings(struct sched *sched, bool flushes)
{
	pthread_mutex_lock(&sched->lock);
	for (size_t cpu = 0; cpu < sched->cpu_count; cpu++) {
		read_ring(sched, cpu);
		if (flushes) {
			close_parcel(sched, &sched->streams[cpu]);
			write_parcels(sched, &sched->streams[cpu]);
		}
	}
	pthread_mutex_unlock(&sched->lock);
}

static void *work(void *argument)
{
	struct sched *sched = argument;
	struct pollfd *fds = must(calloc(sched->cpu_count + 1, sizeof(*fds)));

	fds[0] = (struct pollfd){.fd = sched->stop_fd, .events = POLLIN};
	pthread_mutex_lock(&sched->lock);
	for (size_t cpu = 0; cpu < sched->cpu_count; cpu++)
		fds[cpu + 1] =
			(struct pollfd){.fd = switches_fd(sched->switches, cpu), .events = POLLIN};
	pthread_mutex_unlock(&sched->lock);
	while (poll(fds, sched->cpu_count + 1, PERIOD_MS) < 0 || !fds[0].revents)
		read_rings(sched, !sched->options->snapshot);
	free(fds);
	return NULL;
}

static void stop_thread(struct sched *sched)
{
	if (!sched->is_running)
		return;
	eventfd_write(sched->stop_fd, 1);
	pthread_join(sched->thread, NULL);
	sched->is_running = false;
}

void sched_destroy(struct sched *sched)
{
	if (!sched)
		return;
	stop_thread(sched);
	if (sched->switches)
		switches_close(sched->switches);
	switch_encoder_fini(&sched->encoder);
	close(sched->stop_fd);
	free(sched);
}

struct sched *sched_start(struct inventory *inventory, const struct trace_clock *clock,
			  size_t cpu_count)
{
	struct sched *sched;
	int error;

	if (strcmp(clock->calls->name(), "monotonic") != 0) {
		cli_message("--sched needs --clock monotonic or monotonic-fast, since the kernel "
			    "does not know the clock '%s'",
			    clock->calls->name());
		return NULL;
	}
	sched = must(malloc(sizeof(*sched) + cpu_count * sizeof(*sched->streams)));
	*sched = (struct sched){.options = inventory->options,
				.sink = inventory->sink,
				.stop_fd = eventfd(0, EFD_CLOEXEC),
				.lock = PTHREAD_MUTEX_INITIALIZER,
				.cpu_count = cpu_count};
	for (size_t cpu = 0; cpu < cpu_count; cpu++)
		sched->streams[cpu] = (struct cpu_stream){.time_ns = monotonic_ns()};
	sched->switches = switches_open(cpu_count, !sched->options->pid_count);
	if (sched->switches && switch_encoder_init(&sched->encoder, inventory)) {
		error = sched->stop_fd < 0 ? EMFILE
					   : pthread_create(&sched->thread, NULL, work, sched);
		sched->is_running = !error;
		if (!error)
			return sched;
		cli_message("--sched: cannot start a thread: %s", strerror(error));
	}
	sched_destroy(sched);
	return NULL;
}

bool sched_follow(struct sched *sched, pid_t pid)
{
	bool is_followed;

	pthread_mutex_lock(&sched->lock);
	is_followed = switches_follow(sched->switches, pid);
	pthread_mutex_unlock(&sched->lock);
	return is_followed;
}

void sched_expect_foreigners(struct sched *sched)
{
	if (sched)
		sched->encoder.expects_foreigners = true;
}

void sched_flush(struct sched *sched)
{
	if (sched)
		read_rings(sched, true);
}

struct sched_totals sched_totals(const struct sched *sched)
{
	return sched ? (struct sched_totals){sched->recorded, sched->lost}
		     : (struct sched_totals){0};
}

/* The kernel reports a loss only before the next switch that fits. */
static void finish_stream(struct sched *sched, size_t cpu)
{
	struct cpu_stream *stream = &sched->streams[cpu];
	const uint64_t lost =
		MAX(switches_lost_total(sched->switches, cpu), stream->lost_in_kernel);

	if (lost > stream->lost_in_kernel || stream->lost_unwritten)
		note_losses(sched, stream, lost - stream->lost_in_kernel, monotonic_ns());
	write_parcels(sched, stream);
	sched->sink->ops->finish(sched->sink, SWITCH_FIRST_STREAM + cpu);
}

void sched_finish(struct sched *sched)
{
	if (!sched)
		return;
	stop_thread(sched);
	switches_stop(sched->switches);
	read_rings(sched, true);
	for (size_t cpu = 0; cpu < sched->cpu_count; cpu++)
		finish_stream(sched, cpu);
}
