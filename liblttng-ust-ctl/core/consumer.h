/* Channels and streams, on the side that reads them. Results are 0 or a negative errno. */
#ifndef LIBLTTNG_UST_CTL_CORE_CONSUMER_H
#define LIBLTTNG_UST_CTL_CORE_CONSUMER_H

#include <pthread.h>
#include <semaphore.h>
#include <urcu/list.h>

#include "common/ring/reader.h"
#include "liblttng-ust-ctl/core/idle-class.h"

typedef struct consumer_channel consumer_channel;
typedef struct consumer_stream consumer_stream;

struct channel_settings {
	bool is_metadata;
	bool overwrites;
	bool is_shared;       /* all CPUs write one stream */
	bool preallocates;    /* the memory is there from the start */
	bool shows_memory;    /* the daemon asks how much each stream has */
	uint64_t subbuf_size; /* both are powers of two */
	uint64_t subbuf_count;
	unsigned int switch_timer_us; /* 0 for no timer */
	unsigned int read_timer_us;
	int64_t blocking_timeout_us; /* 0: never block; negative: for ever */
	uint32_t stream_id;
	unsigned char uuid[16];
	const struct clock_source *clock;
	uint8_t gap_shift; /* see struct ring_config */
};

/* Running totals, in events unless the name says otherwise. */
struct stream_totals {
	uint64_t recorded;
	uint64_t lost[RING_LOSS_COUNT];
	uint64_t damaged_packets;
};

/* A closed packet, as far as its memory goes. */
struct ring_slot {
	uint64_t seq;
	uint64_t end_time;
	bool has_memory;
};

/* A closed end is -1. */
struct wake_pipe {
	int wait_fd;
	int wakeup_fd;
};

struct positions {
	uint64_t consumed_seq;
	uint64_t produced_seq;
	uint64_t open_fill;
};

/* Runs under the stream's lock, and is abandoned if the ring's file raises SIGBUS. */
typedef int stream_action(consumer_stream *stream, uint64_t argument);

/* What differs between data and metadata. */
struct stream_kind {
	stream_action *sample;   /* updates `current` */
	stream_action *get;      /* sets `held` to the packet with this sequence number */
	stream_action *get_next; /* sets `held` to the oldest packet */
	stream_action *consume;  /* frees the packet that was held */
	stream_action *flush;    /* the argument: whether it is final */
	stream_action *clear;
};

extern const struct stream_kind data_stream_kind;
extern const struct stream_kind metadata_stream_kind;

struct metadata_queue {
	struct cds_list_head packets; /* oldest first */
	uint64_t consumed_seq;
	uint64_t produced_seq;
	struct idle_class idle_class;
};

/* Lives as long as its channel. Creating and destroying it only opens and closes its pipe. */
struct consumer_stream {
	consumer_channel *channel;
	uint32_t idx;
	int ring_fd;
	pthread_mutex_t lock; /* against the channel's thread; guards all that follows */
	bool created;
	struct wake_pipe pipe;
	uint64_t announced_seq;
	const struct ring_packet *held;
	struct positions current;
	struct positions saved;
	struct stream_totals totals;
	struct positions found; /* this and the next three hand an action's result over */
	struct ring_slot slot;
	struct ctf_packet_header end;
	uint64_t last_activity;
	unsigned char *view; /* of the ring, for mincore() */
	size_t view_size;
	bool is_preallocated; /* until the first reclaim */
	bool damage_reported;
	struct ring_reader reader;
	struct metadata_queue metadata;
};

struct consumer_channel {
	struct channel_settings settings;
	const struct stream_kind *kind;
	struct wake_pipe pipe;
	pthread_t watcher;
	sem_t watcher_ready;
	uint32_t bell_seen; /* the thread's own */
	bool watched;
	bool stopping;
	bool is_undeclared; /* atomic */
	uint32_t stream_count;
	consumer_stream streams[];
};

int consumer_default_stream_count(void);

/* `fds` is NULL, or offers a file for each stream. */
int consumer_channel_create(const struct channel_settings *settings, const int *fds,
			    uint32_t stream_count, consumer_channel **channel) MUST_CHECK;
void consumer_channel_destroy(consumer_channel *channel);

/*
 * A session daemon describes a channel only when a process declares it, and one may die first.
 * A packet, even an empty one, would then make the trace unreadable, so flushes make none.
 */
void consumer_await_declaration(consumer_channel *channel);

/* Takes as much as one packet holds, and returns how much that is. */
ssize_t consumer_write_metadata(consumer_channel *channel, const char *text, size_t length);

/* NULL on failure. */
consumer_stream *consumer_stream_create(consumer_channel *channel, int idx);
void consumer_stream_destroy(consumer_stream *stream);
int consumer_close_wait_fd(consumer_stream *stream);
int consumer_close_wakeup_fd(consumer_stream *stream);

/* These set `held` to the oldest packet, or to a given one. Only the first pair frees it. */
int consumer_get_next(consumer_stream *stream);
int consumer_put_next(consumer_stream *stream);
int consumer_get_at(consumer_stream *stream, uint64_t seq);
int consumer_put(consumer_stream *stream);

/* These set `saved`. The first leaves the open packet out, and gives -EAGAIN for no packet. */
int consumer_snapshot(consumer_stream *stream);
int consumer_sample_positions(consumer_stream *stream);

int consumer_flush(consumer_stream *stream, int producer_active);
int consumer_clear(consumer_stream *stream);

/* No later packet of the stream will hold an earlier time. */
int consumer_now(consumer_stream *stream, uint64_t *time);
int consumer_totals(consumer_stream *stream, struct stream_totals *totals);

/* These serve data streams only. */
int consumer_positions(consumer_stream *stream, struct positions *positions);
int consumer_last_activity(consumer_stream *stream, uint64_t *time);

/* A flush that also tells what it found. */
int consumer_flush_from(consumer_stream *stream, int producer_active, struct positions *before);

/* Closes the open packet and returns 0. With none, returns 1 and describes an empty one. */
int consumer_flush_or_describe_end(consumer_stream *stream, struct ctf_packet_header *header);

/* Both give -ENOENT unless packet `seq` is closed, and its slot not yet taken by a later one. */
int consumer_describe_slot(consumer_stream *stream, uint64_t seq, struct ring_slot *slot);
int consumer_reclaim(consumer_stream *stream, uint64_t seq);

/* Pages for mincore(): those that the stream uses. They cannot be read, and last until next time.
 */
int consumer_view_memory(consumer_stream *stream, void **start, size_t *size);

/* From a SIGBUS handler. Returns unless the fault is in a ring that this thread is reading. */
void consumer_on_sigbus(void *address);

/* The rest is for the files of this folder, and the ABIs. */

/* pipe.c */
int wake_pipe_open(struct wake_pipe *pipe) MUST_CHECK;
void wake_pipe_signal(const struct wake_pipe *pipe);
void wake_pipe_close(struct wake_pipe *pipe);
int wake_pipe_close_end(int *fd);

/* guard.c: runs an action under the stream's lock, and survives a truncated file. */
int stream_run(consumer_stream *stream, stream_action *action, uint64_t argument);

/* stream.c: an action that writes the wake-up byte if a packet has closed since the last. */
stream_action stream_announce;

/* data.c: stream_run(), for data streams only. */
int data_stream_run(consumer_stream *stream, stream_action *action, uint64_t argument);

/* memory.c */
int stream_lend_memory(consumer_stream *stream) MUST_CHECK;
int stream_preallocate(consumer_stream *stream) MUST_CHECK;
void stream_drop_memory(consumer_stream *stream);

/* data.c: call it before a flush, and outside any action. */
void channel_look_for_declaration(consumer_channel *channel);

/* watcher.c: an action that flushes a packet that has events. */
stream_action flush_open_packet;
int watcher_start(consumer_channel *channel) MUST_CHECK;
void watcher_stop(consumer_channel *channel);

/* metadata-stream.c */
void metadata_queue_fini(struct metadata_queue *queue);

#endif
