/*
 * A data channel's thread. It turns the writers' futex into wake-up bytes, runs the switch and
 * read timers, and is the life that blocked writers watch.
 */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A writer can die between closing a packet and ringing the bell. */
#define RESCAN_US 500000
/* Without a bell, which goes when its file is truncated. */
#define POLL_US 20000

struct timer {
	uint64_t period_ns; /* 0: off */
	uint64_t due_ns;
};

/*
 * The kernel marks a robust futex when its thread dies. A robust mutex would do the same, but it
 * keeps pointers beside the word, where a traced program could change them.
 */
struct life {
	struct robust_list_head head;
	struct robust_list entry;
};

static struct ring_control *control_of(consumer_stream *stream)
{
	return stream->reader.ring.control;
}

static int set_reader_word(consumer_stream *stream, uint64_t value)
{
	__atomic_store_n(&control_of(stream)->reader, value, __ATOMIC_SEQ_CST);
	return 0;
}

static void begin_life(struct life *life, consumer_stream *first)
{
	life->entry.next = &life->head.list;
	life->head = (struct robust_list_head){
		.list.next = &life->entry,
		.futex_offset =
			(long)((uintptr_t)&control_of(first)->reader - (uintptr_t)&life->entry),
	};
	/* This replaces libc's list, which is empty: the thread takes no robust mutex. */
	syscall(SYS_set_robust_list, &life->head, sizeof(life->head));
	stream_run(first, set_reader_word, gettid());
}

static void end_life(consumer_stream *first)
{
	static struct robust_list_head empty = {.list.next = &empty.list};

	stream_run(first, set_reader_word, FUTEX_OWNER_DIED);
	/* The kernel reads the list after this stack frame has gone. */
	syscall(SYS_set_robust_list, &empty, sizeof(empty));
}

static struct timer start_timer(unsigned int period_us)
{
	uint64_t period_ns = period_us * UINT64_C(1000);

	return (struct timer){period_ns, period_ns ? monotonic_ns() + period_ns : UINT64_MAX};
}

static bool expire(struct timer *timer, uint64_t now_ns)
{
	if (now_ns < timer->due_ns)
		return false;
	timer->due_ns = now_ns + timer->period_ns;
	return true;
}

static void for_each_stream(consumer_channel *channel, stream_action *action)
{
	for (uint32_t idx = 0; idx < channel->stream_count; idx++)
		stream_run(&channel->streams[idx], action, 0);
}

static int read_bell(consumer_stream *first, uint64_t unused)
{
	(void)unused;
	first->channel->bell_seen = __atomic_load_n(&control_of(first)->bell, __ATOMIC_SEQ_CST);
	return 0;
}

static int ring_bell(consumer_stream *first, uint64_t unused)
{
	(void)unused;
	futex_post(&control_of(first)->bell, FUTEX_ACROSS_PROCESSES);
	return 0;
}

/* Leaves an empty packet open: closing it would only send a very slow writer back to the start. */
int flush_open_packet(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	ring_reader_sync(&stream->reader);
	if (stream->reader.open_fill <= stream->reader.ring.header_size)
		return 0;
	return data_stream_kind.flush(stream, false);
}

static void sleep_until(consumer_channel *channel, uint64_t due_ns)
{
	uint64_t now_ns = monotonic_ns();
	uint64_t left_ns = due_ns > now_ns ? due_ns - now_ns : 0;

	if (left_ns > RESCAN_US * UINT64_C(1000))
		left_ns = RESCAN_US * UINT64_C(1000);
	if (futex_wait(&control_of(channel->streams)->bell, FUTEX_ACROSS_PROCESSES,
		       channel->bell_seen, left_ns) == -EFAULT)
		usleep(POLL_US);
}

static void *watch(void *argument)
{
	consumer_channel *channel = argument;
	struct timer flush = start_timer(channel->settings.switch_timer_us);
	struct timer scan = start_timer(channel->settings.read_timer_us);
	struct life life;

	pthread_setname_np(pthread_self(), "ust-channel");
	begin_life(&life, channel->streams);
	sem_post(&channel->watcher_ready);
	for (;;) {
		uint64_t now_ns = monotonic_ns();

		/* First, so that whatever happens from here on cuts the sleep short. */
		stream_run(channel->streams, read_bell, 0);
		if (__atomic_load_n(&channel->stopping, __ATOMIC_SEQ_CST))
			break;
		if (expire(&flush, now_ns))
			for_each_stream(channel, flush_open_packet);
		if (!scan.period_ns || expire(&scan, now_ns))
			for_each_stream(channel, stream_announce);
		sleep_until(channel, flush.due_ns < scan.due_ns ? flush.due_ns : scan.due_ns);
	}
	end_life(channel->streams);
	return NULL;
}

int watcher_start(consumer_channel *channel)
{
	sigset_t blocked, saved;
	int error;

	/* A fault whose signal is blocked kills the process. */
	sigfillset(&blocked);
	sigdelset(&blocked, SIGBUS);
	sem_init(&channel->watcher_ready, 0, 0);
	pthread_sigmask(SIG_SETMASK, &blocked, &saved);
	error = pthread_create(&channel->watcher, NULL, watch, channel);
	pthread_sigmask(SIG_SETMASK, &saved, NULL);
	channel->watched = !error;
	while (!error && sem_wait(&channel->watcher_ready))
		;
	return -error;
}

void watcher_stop(consumer_channel *channel)
{
	if (!channel->watched)
		return;
	__atomic_store_n(&channel->stopping, true, __ATOMIC_SEQ_CST);
	stream_run(channel->streams, ring_bell, 0);
	pthread_join(channel->watcher, NULL);
	sem_destroy(&channel->watcher_ready);
}
