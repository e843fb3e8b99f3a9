/* Channels and streams, as the files of this folder share them. */
#ifndef LIBLTTNG_UST_CTL_CONSUMER_CONSUMER_H
#define LIBLTTNG_UST_CTL_CONSUMER_CONSUMER_H

#include <pthread.h>
#include <semaphore.h>

#include <lttng/ust-ctl-ring.h>
#include <lttng/ust-ctl.h>

#include "common/ring/reader.h"
#include "liblttng-ust-ctl/consumer/handles.h"

typedef struct lttng_ust_ctl_consumer_channel consumer_channel;
typedef struct lttng_ust_ctl_consumer_stream consumer_stream;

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

struct metadata_packet;

struct metadata_queue {
	struct metadata_packet *oldest;
	struct metadata_packet *newest;
	uint64_t consumed_seq;
	uint64_t produced_seq;
};

/* Lives as long as its channel. Creating and destroying it only opens and closes its pipe. */
struct lttng_ust_ctl_consumer_stream {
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
	struct lttng_ust_ctl_stream_totals totals;
	bool damage_reported;
	struct ring_reader reader;
	struct metadata_queue metadata;
};

struct lttng_ust_ctl_consumer_channel {
	struct lttng_ust_ctl_consumer_channel_attr attr;
	const struct stream_kind *kind;
	struct wake_pipe pipe;
	pthread_t watcher;
	sem_t watcher_ready;
	uint32_t bell_seen; /* the thread's own */
	bool watched;
	bool stopping;
	uint32_t stream_count;
	consumer_stream streams[];
};

/* pipe.c */
int wake_pipe_open(struct wake_pipe *pipe) MUST_CHECK;
void wake_pipe_signal(const struct wake_pipe *pipe);
void wake_pipe_close(struct wake_pipe *pipe);

/* guard.c: runs an action under the stream's lock. -EIO if the ring's file was truncated. */
int stream_run(consumer_stream *stream, stream_action *action, uint64_t argument);

/* stream.c: an action that writes the wake-up byte if a packet has closed since the last. */
stream_action stream_announce;

/* watcher.c */
int watcher_start(consumer_channel *channel) MUST_CHECK;
void watcher_stop(consumer_channel *channel);

/* metadata.c */
void metadata_queue_fini(struct metadata_queue *queue);

#endif
