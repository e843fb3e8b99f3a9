/* A stream's memory: how much of it is in use, and giving it back. */
#include <errno.h>
#include <stdlib.h>

#include "liblttng-ust-ctl/abi-2.16/exports.h"

#define OWNER_NONE 0

enum iterator_type {
	ITERATE_CLOSED,
	ITERATE_CONSUMED,
	ITERATE_UNFINISHED, /* packets that a writer holds up */
};

struct lttng_ust_ctl_subbuf_iter {
	consumer_stream *stream;
	uint64_t next_seq, end_seq;
	bool has_slot;
	struct ring_slot slot;
};

int lttng_ust_ctl_stream_get_backend_area(abi_stream *stream, void **start, unsigned long *size)
{
	return start && size ? consumer_view_memory(stream_of(stream), start, size) : -EINVAL;
}

/* The daemon expects a spare sub-buffer to take the packet's place. Here its memory goes at once.
 */
int lttng_ust_ctl_try_exchange_subbuf(abi_stream *handle, unsigned long position)
{
	consumer_stream *stream = stream_of(handle);

	return stream ? consumer_reclaim(stream, position / stream->channel->settings.subbuf_size)
		      : -EINVAL;
}

/* So there is never a spare one to free, which is what -ENOMEM means. */
int lttng_ust_ctl_reclaim_reader_subbuf(abi_stream *stream)
{
	return stream ? -ENOMEM : -EINVAL;
}

int lttng_ust_ctl_subbuf_iter_create(abi_stream *handle, int type, abi_iterator **result)
{
	abi_iterator iterator = {.stream = stream_of(handle)};
	struct positions now;
	uint64_t slot_count;
	int error;

	if (!handle || !result || type < ITERATE_CLOSED || type > ITERATE_UNFINISHED)
		return -EINVAL;
	/* No writer can hold a packet up, so the daemon's watchdog has nothing to look at. */
	if (type != ITERATE_UNFINISHED) {
		error = consumer_positions(iterator.stream, &now);
		if (error)
			return error;
		slot_count = iterator.stream->channel->settings.subbuf_count;
		iterator.next_seq =
			now.produced_seq > slot_count ? now.produced_seq - slot_count : 0;
		iterator.end_seq = type == ITERATE_CLOSED ? now.produced_seq : now.consumed_seq;
	}
	*result = malloc(sizeof(iterator));
	if (!*result)
		return -ENOMEM;
	**result = iterator;
	return 0;
}

int lttng_ust_ctl_subbuf_iter_destroy(abi_iterator *iterator)
{
	free(iterator);
	return 0;
}

int lttng_ust_ctl_subbuf_iter_next(abi_iterator *iterator)
{
	int error = -ENOENT;

	if (!iterator)
		return -EINVAL;
	while (error == -ENOENT && iterator->next_seq < iterator->end_seq)
		error = consumer_describe_slot(iterator->stream, iterator->next_seq++,
					       &iterator->slot);
	iterator->has_slot = !error;
	return error == -ENOENT ? 0 : error ?: 1;
}

/* Defines a getter of the packet that the iterator has reached. */
#define GETTER(name, type, value) \
	int lttng_ust_ctl_subbuf_iter_##name(abi_iterator *iterator, __typeof__(type) *result) \
	{ \
		if (!iterator || !iterator->has_slot || !result) \
			return -EINVAL; \
		*result = (value); \
		return 0; \
	}

/* clang-format off */
GETTER(index, size_t, iterator->slot.seq % iterator->stream->channel->settings.subbuf_count)
GETTER(pos, unsigned long, iterator->slot.seq * iterator->stream->channel->settings.subbuf_size)
GETTER(timestamp_end, uint64_t, iterator->slot.end_time)
GETTER(allocated, bool, iterator->slot.has_memory)
/* A closed packet has no owner, and all of it is committed. */
GETTER(owner, uint32_t, OWNER_NONE)
GETTER(cc_hot, unsigned long, iterator->stream->channel->settings.subbuf_size)
GETTER(cc_cold, unsigned long, iterator->stream->channel->settings.subbuf_size)

/* Owners are for repairing what a dead writer has left half done. Our writers leave nothing. */
void lttng_ust_ctl_set_channel_owner_id(struct lttng_ust_abi_object_data *channel, uint32_t id)
{
	(void)channel, (void)id;
}
/* clang-format on */

int lttng_ust_ctl_fixup_stalled_stream(abi_stream *stream, unsigned long consumed,
				       unsigned long produced, uint32_t *dead_owners,
				       uint32_t count)
{
	(void)consumed, (void)produced, (void)dead_owners, (void)count;
	return stream ? 0 : -EINVAL;
}
