/* The metadata stream: a queue of packets that never leaves the consumer, so it needs no ring. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A packet states its size in bits, in 32 bits. */
#define LARGEST_PACKET (1 << 28)

struct metadata_packet {
	struct cds_list_head link;
	struct ring_packet view;
	struct ctf_metadata_header header;
	char text[];
};

static int sample(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	stream->current =
		(struct positions){stream->metadata.consumed_seq, stream->metadata.produced_seq, 0};
	return 0;
}

static int get(consumer_stream *stream, uint64_t seq)
{
	struct metadata_packet *packet;

	cds_list_for_each_entry (packet, &stream->metadata.packets, link) {
		if (packet->view.header.seq == seq) {
			stream->held = &packet->view;
			return 0;
		}
	}
	return -EAGAIN;
}

static int get_next(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	return get(stream, stream->metadata.consumed_seq);
}

static void drop_oldest(struct metadata_queue *queue)
{
	struct metadata_packet *packet =
		cds_list_first_entry(&queue->packets, struct metadata_packet, link);

	cds_list_del(&packet->link);
	queue->consumed_seq++;
	free(packet);
}

void metadata_queue_fini(struct metadata_queue *queue)
{
	struct metadata_packet *packet, *next;

	if (queue->consumed_seq == queue->produced_seq)
		return;
	cds_list_for_each_entry_safe (packet, next, &queue->packets, link)
		free(packet);
	CDS_INIT_LIST_HEAD(&queue->packets);
	queue->consumed_seq = queue->produced_seq;
}

static int consume(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	drop_oldest(&stream->metadata);
	return 0;
}

static int clear(consumer_stream *stream, uint64_t unused)
{
	(void)unused;
	metadata_queue_fini(&stream->metadata);
	return 0;
}

/* Each write is a whole packet, so a flush has nothing to close. */
const struct stream_kind metadata_stream_kind = {sample,          get,  get_next, consume,
						 stream_announce, clear};

static struct metadata_packet *make_packet(const consumer_channel *channel, const char *text,
					   size_t length)
{
	size_t size = sizeof(struct ctf_metadata_header) + length;
	struct metadata_packet *packet = malloc(sizeof(*packet) + length);

	if (!packet)
		return NULL;
	*packet = (struct metadata_packet){
		.view = {.bytes = (const unsigned char *)&packet->header, .size = size},
		.header = {.magic = CTF_METADATA_MAGIC,
			   .content_bits = size * 8,
			   .packet_bits = size * 8,
			   .ctf_major = 1,
			   .ctf_minor = 8},
	};
	memcpy(packet->header.uuid, channel->settings.uuid, sizeof(packet->header.uuid));
	memcpy(packet->text, text, length);
	return packet;
}

static void enqueue(consumer_stream *stream, struct metadata_packet *packet)
{
	struct metadata_queue *queue = &stream->metadata;

	packet->view.header.seq = queue->produced_seq++;
	cds_list_add_tail(&packet->link, &queue->packets);
	stream_announce(stream, 0);
}

/* Only for the end of what the consumer holds, which is the end of a fragment. */
static void enqueue_idle_class(consumer_stream *stream)
{
	char *text = stream->metadata.idle_class.text;
	struct metadata_packet *packet;

	if (!*text)
		return;
	packet = make_packet(stream->channel, text, strlen(text));
	if (packet)
		enqueue(stream, packet);
	*text = '\0';
}

ssize_t consumer_write_metadata(consumer_channel *channel, const char *text, size_t length)
{
	struct metadata_packet *packet;
	consumer_stream *stream;
	size_t room, taken;

	if (!channel || !text || channel->kind != &metadata_stream_kind)
		return -EINVAL;
	room = channel->settings.subbuf_size < LARGEST_PACKET ? channel->settings.subbuf_size
							      : LARGEST_PACKET;
	room -= sizeof(struct ctf_metadata_header);
	taken = length < room ? length : room;
	packet = make_packet(channel, text, taken);
	if (!packet)
		return -ENOMEM;
	stream = channel->streams;
	pthread_mutex_lock(&stream->lock);
	enqueue(stream, packet);
	idle_class_prepare(&stream->metadata.idle_class, text, length);
	if (taken == length)
		enqueue_idle_class(stream);
	pthread_mutex_unlock(&stream->lock);
	return (ssize_t)taken;
}
