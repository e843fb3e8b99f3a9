/* Flushing a stream, and its times. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <lttng/ust-clock.h>

#include "liblttng-ust-ctl/abi-2.16/exports.h"

/* An empty packet that ends a snapshot at the snapshot's own time. It takes no room in the ring. */
struct lttng_ust_ctl_consumer_packet {
	uint64_t size;
	struct ctf_packet_header header; /* zeros follow, since all packets are padded to a page */
};

int lttng_ust_ctl_packet_create(abi_packet **packet)
{
	if (!packet)
		return -EINVAL;
	*packet = calloc(1, sizeof(**packet) + getpagesize());
	return *packet ? 0 : -ENOMEM;
}

void lttng_ust_ctl_packet_destroy(abi_packet *packet)
{
	free(packet);
}

int lttng_ust_ctl_packet_get_buffer(abi_packet *packet, void **bytes, uint64_t *size,
				    uint64_t *padded_size)
{
	if (!packet || !packet->size || !bytes || !size || !padded_size)
		return -EINVAL;
	*bytes = &packet->header;
	*size = packet->size;
	*padded_size = getpagesize();
	return 0;
}

int lttng_ust_ctl_flush_events_or_populate_packet(abi_stream *stream, abi_packet *packet,
						  bool *populated, bool *flushed)
{
	int result;

	if (!packet || !populated)
		return -EINVAL;
	result = consumer_flush_or_describe_end(stream_of(stream), &packet->header);
	if (result < 0)
		return result;
	*populated = result;
	packet->size = *populated ? packet->header.content_bits / CHAR_BIT : 0;
	packet->header.packet_bits = (uint64_t)getpagesize() * CHAR_BIT;
	if (flushed)
		*flushed = !*populated;
	return 0;
}

int lttng_ust_ctl_flush_buffer_with_old_position(abi_stream *handle, int producer_active,
						 unsigned long *position)
{
	consumer_stream *stream = stream_of(handle);
	struct positions before;
	const int error =
		position ? consumer_flush_from(stream, producer_active, &before) : -EINVAL;

	if (!error)
		*position = before.produced_seq * stream->channel->settings.subbuf_size +
			    before.open_fill;
	return error;
}

int lttng_ust_ctl_timestamp_sync(abi_stream *stream)
{
	uint64_t now;

	return consumer_now(stream_of(stream), &now);
}

int lttng_ust_ctl_timestamp_add(abi_stream *stream, uint64_t *time, int64_t delta_ns)
{
	__int128 sum;

	if (!stream || !time)
		return -EINVAL;
	sum = *time + (__int128)delta_ns * lttng_ust_trace_clock_current()->freq() / 1000000000;
	if (sum > UINT64_MAX)
		return -EOVERFLOW;
	*time = sum < 0 ? 0 : (uint64_t)sum;
	return 0;
}

int lttng_ust_ctl_last_activity_timestamp_compare(abi_stream *stream, uint64_t time)
{
	uint64_t last;

	/* A stream that cannot be read counts as busy, which spares it a flush. */
	if (consumer_last_activity(stream_of(stream), &last))
		return 1;
	return (last > time) - (last < time);
}
