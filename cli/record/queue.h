/* Packets on their way from the recorder's threads to one that reads their events in time order. */
#ifndef CLI_RECORD_QUEUE_H
#define CLI_RECORD_QUEUE_H

#include "cli/record/sink.h"
#include "cli/trace/decoder.h"
#include "cli/trace/reader.h"

/* A copy of a packet. */
struct parcel {
	struct parcel *next;
	struct parcel *next_of_cpu;
	struct packet packet; /* its events are NULL once they have been unloaded */
	uint64_t floor_time;  /* no event of this parcel or of a later one is older */
	bool is_read;
	uint64_t spill_off; /* for the keeper */
};

struct queue;

struct queue_setup {
	uint64_t limit; /* of the bytes in memory */
	/*
	 * Without it, a full queue drops packets, and frees each parcel once it is read. With it,
	 * writers wait, and parcels stay until queue_remove_oldest().
	 */
	bool keeps;
	bool starts_midway; /* the programs were running before */
};

struct queue *queue_create(struct queue_setup setup);

/* For the writing threads, as in struct sink_ops. */
void queue_declare(struct queue *queue, const char *text, size_t size);
void queue_annotate(struct queue *queue, const char *lines, size_t size);
void queue_write(struct queue *queue, const struct packet *packet);
void queue_advance(struct queue *queue, uint64_t time);

/* After the last of those. */
void queue_close(struct queue *queue);

/* How many events a full queue has dropped. Its reader is told of them as losses. */
uint64_t queue_dropped_count(struct queue *queue);

/* The rest is for the reading thread. */

struct reader *queue_open_reader(struct queue *queue);
const struct decoder *queue_decoder(const struct queue *queue);

/* Every event from before this time has been read, when the reader has said SOURCE_AGAIN. */
uint64_t queue_reached_time(const struct queue *queue);
int64_t queue_reached_ns(const struct queue *queue);

/* Sleeps after SOURCE_AGAIN, if the queue `keeps`. */
void queue_await_news(struct queue *queue);

/* The parcels that the reader has met, in order of arrival; or NULL. */
struct parcel *queue_oldest(const struct queue *queue);

/* The bytes in memory of the parcels that have been read. */
uint64_t queue_read_size(const struct queue *queue);

/* These free a parcel that has been read: only its events, or all of it. */
void queue_unload(struct queue *queue, struct parcel *parcel);
void queue_remove_oldest(struct queue *queue);

#endif
