#include "cli/record/queue.h"

#include <pthread.h>

struct parcels {
	struct parcel *first;
	struct parcel *last;
};

/* One CPU, as the writers have it. */
struct inlet {
	uint64_t dropped_count;
	struct parcel *note; /* its last parcel, if that only tells of drops and has not been met */
	size_t stream_idx;   /* for the reader; 0 until it has one */
};

/* One CPU, as the reader has it. */
struct queued_stream {
	struct cursor cursor;
	struct parcel *present;
	struct parcels waiting; /* through `next_of_cpu` */
};

struct queue {
	struct queue_setup setup;
	pthread_mutex_t lock; /* guards down to `source` */
	pthread_cond_t has_room;
	pthread_cond_t has_news;
	struct text metadata;
	struct text name_lines; /* that the reader has not met */
	struct inlet *inlets;   /* by CPU */
	struct parcels incoming;
	uint64_t size;
	uint64_t dropped_count;
	uint64_t time; /* of the last advance */
	bool is_closed;
	bool is_starved; /* the reader can do nothing until the next advance */

	struct source source;
	struct decoder decoder;
	size_t metadata_size;
	struct queued_stream *streams; /* the first stands for those that may yet appear */
	struct parcels met;
	uint64_t read_size;
	uint64_t reached_time;
	bool has_ended;
};

struct queue *queue_create(struct queue_setup setup)
{
	struct queue *queue = must(malloc(sizeof(*queue)));

	*queue = (struct queue){.setup = setup,
				.lock = PTHREAD_MUTEX_INITIALIZER,
				.has_room = PTHREAD_COND_INITIALIZER,
				.has_news = PTHREAD_COND_INITIALIZER,
				.inlets = must(calloc(SINK_STREAM_LIMIT, sizeof(struct inlet)))};
	return queue;
}

void queue_declare(struct queue *queue, const char *text, size_t size)
{
	pthread_mutex_lock(&queue->lock);
	text_add_bytes(&queue->metadata, text + queue->metadata.length,
		       size - queue->metadata.length);
	pthread_mutex_unlock(&queue->lock);
}

void queue_annotate(struct queue *queue, const char *lines, size_t size)
{
	pthread_mutex_lock(&queue->lock);
	text_add_bytes(&queue->name_lines, lines, size);
	pthread_mutex_unlock(&queue->lock);
}

static uint64_t size_of(const struct packet *packet)
{
	return sizeof(struct parcel) + (packet->events ? packet->size : 0);
}

/* Under the lock. A starved reader frees nothing, so to wait for it would be to wait for ever. */
static bool reserve(struct queue *queue, const struct packet *packet)
{
	while (packet->size && queue->size + size_of(packet) > queue->setup.limit &&
	       !queue->is_starved) {
		if (!queue->setup.keeps)
			return false;
		pthread_cond_wait(&queue->has_room, &queue->lock);
	}
	queue->size += size_of(packet);
	return true;
}

static struct parcel *add_parcel(struct queue *queue, struct packet packet)
{
	struct inlet *inlet = &queue->inlets[packet.cpu];
	struct parcel *parcel = must(malloc(sizeof(*parcel)));

	packet.lost_total += inlet->dropped_count;
	*parcel = (struct parcel){.packet = packet, .floor_time = queue->time};
	*(queue->incoming.first ? &queue->incoming.last->next : &queue->incoming.first) = parcel;
	queue->incoming.last = parcel;
	inlet->note = NULL;
	return parcel;
}

static void note_drop(struct queue *queue, struct packet packet)
{
	struct inlet *inlet = &queue->inlets[packet.cpu];

	queue->dropped_count += packet.event_count;
	inlet->dropped_count += packet.event_count;
	if (inlet->note) {
		inlet->note->packet.end = packet.end;
		inlet->note->packet.lost_total = packet.lost_total + inlet->dropped_count;
		return;
	}
	packet.events = NULL;
	packet.size = 0;
	queue->size += size_of(&packet);
	inlet->note = add_parcel(queue, packet);
}

void queue_write(struct queue *queue, const struct packet *packet)
{
	struct packet copy = *packet;
	bool has_room;

	copy.events = packet->size ? packet->events : NULL;
	pthread_mutex_lock(&queue->lock);
	has_room = reserve(queue, &copy);
	if (!has_room)
		note_drop(queue, copy);
	pthread_mutex_unlock(&queue->lock);
	if (!has_room)
		return;
	if (copy.events)
		copy.events = memcpy(must(malloc(packet->size)), packet->events, packet->size);
	pthread_mutex_lock(&queue->lock);
	add_parcel(queue, copy);
	pthread_mutex_unlock(&queue->lock);
}

void queue_advance(struct queue *queue, uint64_t time)
{
	pthread_mutex_lock(&queue->lock);
	queue->is_starved &= time == queue->time;
	queue->time = time;
	pthread_cond_signal(&queue->has_news);
	pthread_mutex_unlock(&queue->lock);
}

void queue_close(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->is_closed = true;
	pthread_cond_signal(&queue->has_news);
	pthread_mutex_unlock(&queue->lock);
}

uint64_t queue_dropped_count(struct queue *queue)
{
	uint64_t count;

	pthread_mutex_lock(&queue->lock);
	count = queue->dropped_count;
	pthread_mutex_unlock(&queue->lock);
	return count;
}

static void give_back(struct queue *queue, uint64_t size)
{
	queue->read_size -= size;
	pthread_mutex_lock(&queue->lock);
	queue->size -= size;
	pthread_cond_broadcast(&queue->has_room);
	pthread_mutex_unlock(&queue->lock);
}

void queue_unload(struct queue *queue, struct parcel *parcel)
{
	const uint64_t size = size_of(&parcel->packet) - sizeof(*parcel);

	free((void *)parcel->packet.events);
	parcel->packet.events = NULL;
	give_back(queue, size);
}

void queue_remove_oldest(struct queue *queue)
{
	struct parcel *parcel = queue->met.first;

	queue->met.first = parcel->next;
	queue_unload(queue, parcel);
	free(parcel);
	give_back(queue, sizeof(struct parcel));
}

static void read_metadata(struct queue *queue)
{
	queue->metadata_size = queue->metadata.length;
	decoder_read_metadata(&queue->decoder, text_string(&queue->metadata));
	decoder_publish(&queue->decoder, queue->source.catalog, NULL);
}

static void meet(struct queue *queue, struct parcel *parcel)
{
	struct inlet *inlet = &queue->inlets[parcel->packet.cpu];
	struct parcels *waiting;

	if (!inlet->stream_idx) {
		inlet->stream_idx = queue->source.stream_count;
		APPEND(queue->streams, queue->source.stream_count, (struct queued_stream){0});
	}
	inlet->note = NULL;
	waiting = &queue->streams[inlet->stream_idx].waiting;
	*(waiting->first ? &waiting->last->next_of_cpu : &waiting->first) = parcel;
	waiting->last = parcel;
}

/* Takes all that the writers have brought. */
static void collect(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	if (queue->name_lines.length)
		names_read_text(queue->decoder.names, queue->name_lines.bytes,
				queue->name_lines.length);
	queue->name_lines.length = 0;
	if (queue->metadata_size < queue->metadata.length)
		read_metadata(queue);
	for (struct parcel *parcel = queue->incoming.first; parcel; parcel = parcel->next)
		meet(queue, parcel);
	if (queue->incoming.first) {
		*(queue->met.first ? &queue->met.last->next : &queue->met.first) =
			queue->incoming.first;
		queue->met.last = queue->incoming.last;
		queue->incoming.first = NULL;
	}
	queue->is_starved = queue->setup.keeps && queue->reached_time == queue->time;
	if (queue->is_starved)
		pthread_cond_broadcast(&queue->has_room);
	queue->reached_time = queue->time;
	queue->has_ended = queue->is_closed;
	pthread_mutex_unlock(&queue->lock);
}

static void enter(struct queued_stream *stream, const struct packet *packet)
{
	struct cursor *cursor = &stream->cursor;
	struct ctf_packet_header header = {.magic = CTF_PACKET_MAGIC,
					   .begin_time = packet->begin,
					   .end_time = packet->begin,
					   .cpu_id = packet_true_cpu(packet)};

	/* Losses are counted from the packet before, so the first needs one. */
	if (cursor->has_begun)
		header.seq = cursor->packet.seq + packet->overwritten;
	else
		cursor_enter(cursor, &header);
	header.seq++;
	header.end_time = packet->end;
	header.lost_total = packet->lost_total;
	cursor_enter(cursor, &header);
	if (packet->events) {
		cursor->at = packet->events;
		cursor->end = packet->events + packet->size;
	}
}

/* False if the stream has no further parcel yet. */
static bool next_parcel(struct queue *queue, struct queued_stream *stream)
{
	if (stream->present) {
		stream->present->is_read = true;
		queue->read_size += size_of(&stream->present->packet);
		queue->decoder.packing.era++;
	}
	stream->cursor.at = stream->cursor.end = NULL;
	stream->present = stream->waiting.first;
	if (stream->present) {
		stream->waiting.first = stream->present->next_of_cpu;
		enter(stream, &stream->present->packet);
	}
	while (!queue->setup.keeps && queue->met.first && queue->met.first->is_read)
		queue_remove_oldest(queue);
	return stream->present;
}

static NOINLINE enum source_step next_slowly(struct queue *queue, size_t stream_idx,
					     struct record *record)
{
	struct queued_stream *stream = &queue->streams[stream_idx];

	while (stream_idx) {
		struct cursor *cursor = &stream->cursor;

		if (cursor_take_loss(cursor, &queue->decoder, record) ||
		    cursor_take_event(cursor, &queue->decoder, record) == DECODED)
			return SOURCE_RECORD;
		if (cursor->at != cursor->end) {
			cursor_give_up(cursor, &queue->decoder,
				       decoder_checked_ns(&queue->decoder, cursor->packet.end_time),
				       record);
			cursor->at = cursor->end;
			return SOURCE_RECORD;
		}
		if (!next_parcel(queue, stream))
			break;
	}
	if (!stream_idx)
		collect(queue);
	record->time_ns = queue_reached_ns(queue);
	return queue->has_ended ? SOURCE_END : SOURCE_AGAIN;
}

static enum source_step next(struct source *source, size_t stream_idx, struct record *record)
{
	struct queue *queue = CONTAINER_OF(source, struct queue, source);
	struct cursor *cursor = &queue->streams[stream_idx].cursor;

	if (likely(!cursor->owes_lost_packets &&
		   cursor_take_event(cursor, &queue->decoder, record) == DECODED))
		return SOURCE_RECORD;
	return next_slowly(queue, stream_idx, record);
}

static struct cursor *cursor_of(struct source *source, size_t stream_idx)
{
	return &CONTAINER_OF(source, struct queue, source)->streams[stream_idx].cursor;
}

struct reader *queue_open_reader(struct queue *queue)
{
	/* Its reader lives as long as the recorder. */
	static const struct source_ops ops = {.next = next, .cursor = cursor_of};
	struct reader *reader = reader_create("the recording");

	queue->source = (struct source){
		.ops = &ops, .catalog = reader_shared_catalog(reader), .decoder = &queue->decoder};
	queue->source.catalog->may_grow = true;
	queue->decoder.starts_midway = queue->setup.starts_midway;
	queue->decoder.names = must(calloc(1, sizeof(struct names)));
	APPEND(queue->streams, queue->source.stream_count, (struct queued_stream){0});
	reader_add_source(reader, &queue->source);
	return reader;
}

const struct decoder *queue_decoder(const struct queue *queue)
{
	return &queue->decoder;
}

uint64_t queue_reached_time(const struct queue *queue)
{
	return queue->reached_time;
}

int64_t queue_reached_ns(const struct queue *queue)
{
	return queue->reached_time ? decoder_checked_ns(&queue->decoder, queue->reached_time)
				   : INT64_MIN;
}

void queue_await_news(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	while (queue->is_starved && !queue->is_closed)
		pthread_cond_wait(&queue->has_news, &queue->lock);
	pthread_mutex_unlock(&queue->lock);
}

struct parcel *queue_oldest(const struct queue *queue)
{
	return queue->met.first;
}

uint64_t queue_read_size(const struct queue *queue)
{
	return queue->read_size;
}
