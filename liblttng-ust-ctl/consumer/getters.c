/* Facts about a stream and the packet that it holds. None reads shared memory. */
#include "liblttng-ust-ctl/consumer/consumer.h"

#include <errno.h>

/* Defines a getter whose `value` may use `stream` once `condition` holds. */
#define GETTER(name, type, condition, value) \
	int lttng_ust_ctl_get_##name(consumer_stream *stream, __typeof__(type) *result) \
	{ \
		if (!stream || !result || !(condition)) \
			return -EINVAL; \
		*result = (value); \
		return 0; \
	}

static uint64_t padded_size(const struct ring_packet *packet)
{
	return packet->size + packet->padding_size;
}

/* clang-format off */
GETTER(max_subbuf_size, unsigned long, true, stream->channel->attr.subbuf_size)
GETTER(mmap_len, unsigned long, true, stream->reader.ring.map_size)
GETTER(stream_id, uint64_t, true, stream->channel->attr.chan_id)
GETTER(instance_id, uint64_t, true, stream->idx)

/* The base is constant, and a packet may be a copy anywhere in memory: the sum wraps. */
GETTER(mmap_read_offset, unsigned long, stream->held,
       (uintptr_t)stream->held->bytes - (uintptr_t)lttng_ust_ctl_get_mmap_base(stream))
GETTER(subbuf_size, unsigned long, stream->held, stream->held->size)
GETTER(padded_subbuf_size, unsigned long, stream->held, padded_size(stream->held))
GETTER(content_size, uint64_t, stream->held, stream->held->size * 8)
GETTER(packet_size, uint64_t, stream->held, padded_size(stream->held) * 8)
GETTER(timestamp_begin, uint64_t, stream->held, stream->held->header.begin_time)
GETTER(timestamp_end, uint64_t, stream->held, stream->held->header.end_time)
GETTER(events_discarded, uint64_t, stream->held, stream->held->header.lost_total)
GETTER(sequence_number, uint64_t, stream->held, stream->held->header.seq)
GETTER(packet, struct lttng_ust_ctl_packet, stream->held,
       ((struct lttng_ust_ctl_packet){stream->held->bytes, padded_size(stream->held),
				      stream->held->event_count, stream->held->header.seq}))

void *lttng_ust_ctl_get_mmap_base(consumer_stream *stream)
{
	if (stream && stream->reader.ring.control)
		return stream->reader.ring.control;
	return stream;
}
/* clang-format on */
