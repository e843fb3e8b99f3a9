/* Facts about a stream and the packet that it holds. None reads shared memory. */
#include "liblttng-ust-ctl/abi/handles.h"

#include <errno.h>

/* Defines a getter whose `value` may use `stream` once `condition` holds. */
#define GETTER(name, type, condition, value) \
	int lttng_ust_ctl_##name(abi_stream *handle, __typeof__(type) *result) \
	{ \
		const consumer_stream *stream = stream_of(handle); \
\
		if (!stream || !result || !(condition)) \
			return -EINVAL; \
		*result = (value); \
		return 0; \
	}

static uint64_t padded_size(const struct ring_packet *packet)
{
	return packet->size + packet->padding_size;
}

static uint64_t position(const consumer_stream *stream, uint64_t seq)
{
	return seq * stream->channel->settings.subbuf_size;
}

/* clang-format off */
GETTER(get_max_subbuf_size, unsigned long, true, stream->channel->settings.subbuf_size)
GETTER(get_mmap_len, unsigned long, true, stream->reader.ring.map_size)
GETTER(get_stream_id, uint64_t, true, stream->channel->settings.stream_id)
GETTER(get_instance_id, uint64_t, true, stream->idx)

GETTER(snapshot_get_consumed, unsigned long, true, position(stream, stream->saved.consumed_seq))
GETTER(snapshot_get_produced, unsigned long, true,
       position(stream, stream->saved.produced_seq) + stream->saved.open_fill)

/* The base is constant, and a packet may be a copy anywhere in memory: the sum wraps. */
GETTER(get_mmap_read_offset, unsigned long, stream->held,
       (uintptr_t)stream->held->bytes - (uintptr_t)lttng_ust_ctl_get_mmap_base(handle))
GETTER(get_subbuf_size, unsigned long, stream->held, stream->held->size)
GETTER(get_padded_subbuf_size, unsigned long, stream->held, padded_size(stream->held))
GETTER(get_content_size, uint64_t, stream->held, stream->held->size * 8)
GETTER(get_packet_size, uint64_t, stream->held, padded_size(stream->held) * 8)
GETTER(get_timestamp_begin, uint64_t, stream->held, stream->held->header.begin_time)
GETTER(get_timestamp_end, uint64_t, stream->held, stream->held->header.end_time)
GETTER(get_events_discarded, uint64_t, stream->held, stream->held->header.lost_total)
GETTER(get_sequence_number, uint64_t, stream->held, stream->held->header.seq)
GETTER(get_packet, struct lttng_ust_ctl_packet, stream->held,
       ((struct lttng_ust_ctl_packet){stream->held->bytes, padded_size(stream->held),
				      stream->held->event_count, stream->held->header.seq}))

void *lttng_ust_ctl_get_mmap_base(abi_stream *handle)
{
	consumer_stream *stream = stream_of(handle);

	if (stream && stream->reader.ring.control)
		return stream->reader.ring.control;
	return stream;
}
/* clang-format on */
