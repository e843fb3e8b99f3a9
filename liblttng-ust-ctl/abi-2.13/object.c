/*
 * Objects that carry shared memory from its creator to applications.
 *
 * Each holds at most one descriptor, in `u.stream.shm_fd` whatever its type, and one number, in
 * `size`:
 *
 *   type                 descriptor                          number
 *   channel              keeps the consumer's channel alive  how many rings
 *   stream               the ring                            its index
 *   counter              none                                the handle of its group, once sent
 *   part of a counter    the cells                           its CPU, or 0
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "liblttng-ust-ctl/abi-2.13/handles.h"
#include "liblttng-ust-ctl/abi-2.13/object.h"
#include "liblttng-ust-ctl/core/pass.h"

struct lttng_ust_abi_object_data *object_create(enum lttng_ust_abi_object_type type)
{
	struct lttng_ust_abi_object_data *object = calloc(1, sizeof(*object));

	if (object) {
		object->type = type;
		object->handle = -1;
		object->u.stream.shm_fd = -1;
	}
	return object;
}

int object_settle(struct lttng_ust_abi_object_data *created, int handle,
		  struct lttng_ust_abi_object_data **object)
{
	if (handle < 0) {
		free(created);
		return handle;
	}
	created->handle = handle;
	*object = created;
	return 0;
}

/* Takes the descriptor. */
static int wrap(enum lttng_ust_abi_object_type type, int fd, uint64_t number,
		struct lttng_ust_abi_object_data **object)
{
	struct lttng_ust_abi_object_data *created = object_create(type);

	if (!created) {
		wire_close(&fd);
		return -ENOMEM;
	}
	created->u.stream.shm_fd = fd;
	created->size = number;
	*object = created;
	return 0;
}

static int wrap_copy(enum lttng_ust_abi_object_type type, int fd, uint64_t number,
		     struct lttng_ust_abi_object_data **object)
{
	int copy = -1;

	if (!object)
		return -EINVAL;
	if (fd >= 0) {
		copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		if (copy < 0)
			return -errno;
	}
	return wrap(type, copy, number, object);
}

int lttng_ust_ctl_duplicate_ust_object_data(struct lttng_ust_abi_object_data **copy,
					    struct lttng_ust_abi_object_data *original)
{
	if (!original || original->handle >= 0)
		return -EINVAL;
	return wrap_copy(original->type, original->u.stream.shm_fd, original->size, copy);
}

int lttng_ust_ctl_release_object(int sock, struct lttng_ust_abi_object_data *object)
{
	int result;

	if (!object)
		return -EINVAL;
	result = lttng_ust_ctl_release_handle(sock, object->handle);
	if (relay_of(object))
		relay_destroy(relay_of(object));
	else if (relay_rule_of(object))
		relay_remove_rule(relay_rule_of(object), sock < 0);
	else if (object->u.stream.shm_fd >= 0)
		close(object->u.stream.shm_fd);
	object->type = LTTNG_UST_ABI_OBJECT_TYPE_UNKNOWN;
	object->u.stream.shm_fd = -1;
	return result;
}

int lttng_ust_ctl_create_channel_data(struct lttng_ust_ctl_consumer_channel *channel,
				      struct lttng_ust_abi_object_data **object)
{
	if (!channel)
		return -EINVAL;
	return wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL, channel_of(channel)->pipe.wakeup_fd,
			 channel_of(channel)->stream_count, object);
}

int lttng_ust_ctl_create_stream_data(struct lttng_ust_ctl_consumer_stream *stream,
				     struct lttng_ust_abi_object_data **object)
{
	if (!stream || stream_of(stream)->ring_fd < 0)
		return -EINVAL;
	return wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_STREAM, stream_of(stream)->ring_fd,
			 stream_of(stream)->idx, object);
}

int lttng_ust_ctl_send_channel_to_sessiond(int sock, struct lttng_ust_ctl_consumer_channel *channel)
{
	if (!channel)
		return -EINVAL;
	return pass_send(sock, WIRE_PASS_CHANNEL, channel_of(channel)->stream_count,
			 channel_of(channel)->pipe.wakeup_fd);
}

int lttng_ust_ctl_send_stream_to_sessiond(int sock, struct lttng_ust_ctl_consumer_stream *stream)
{
	if (!stream)
		return pass_send(sock, WIRE_PASS_END, 0, -1);
	return pass_send(sock, WIRE_PASS_RING, stream_of(stream)->idx, stream_of(stream)->ring_fd);
}

static int receive(int sock, enum wire_type expected, enum lttng_ust_abi_object_type type,
		   struct lttng_ust_abi_object_data **object)
{
	uint32_t number;
	const int fd = object ? pass_receive(sock, expected, &number) : -EINVAL;

	return fd < 0 ? fd : wrap(type, fd, number, object);
}

int lttng_ust_ctl_recv_channel_from_consumer(int sock, struct lttng_ust_abi_object_data **channel)
{
	return receive(sock, WIRE_PASS_CHANNEL, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL, channel);
}

int lttng_ust_ctl_recv_stream_from_consumer(int sock, struct lttng_ust_abi_object_data **stream)
{
	return receive(sock, WIRE_PASS_RING, LTTNG_UST_ABI_OBJECT_TYPE_STREAM, stream);
}

/* The channel's descriptor stays here: in an application it could outlive the session. */
int lttng_ust_ctl_send_channel_to_ust(int sock, int session,
				      struct lttng_ust_abi_object_data *channel)
{
	int handle;

	if (!object_is(channel, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL))
		return -EINVAL;
	handle = call_create_channel(sock, session, channel->size);
	if (handle < 0)
		return handle;
	channel->handle = handle;
	return 0;
}

static int send_descriptor(int sock, enum wire_type type, int handle,
			   const struct lttng_ust_abi_object_data *object)
{
	return call_with_descriptor(sock, type, handle, (int)object->size, object->u.stream.shm_fd);
}

int lttng_ust_ctl_send_stream_to_ust(int sock, struct lttng_ust_abi_object_data *channel,
				     struct lttng_ust_abi_object_data *stream)
{
	if (!object_is(channel, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL) ||
	    !object_is(stream, LTTNG_UST_ABI_OBJECT_TYPE_STREAM))
		return -EINVAL;
	return send_descriptor(sock, WIRE_ADD_RING, channel->handle, stream);
}

int lttng_ust_ctl_sock_flush_buffer(int sock, struct lttng_ust_abi_object_data *channel)
{
	if (!object_is(channel, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL))
		return -EINVAL;
	return call_plain(sock, WIRE_FLUSH, channel->handle, 0);
}

int lttng_ust_ctl_create_counter_data(struct lttng_ust_ctl_daemon_counter *counter,
				      struct lttng_ust_abi_object_data **whole)
{
	return counter ? wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER, -1, 0, whole) : -EINVAL;
}

/* Applications get only the first CPU's part, since the daemon sums them all. */
int lttng_ust_ctl_create_counter_cpu_data(struct lttng_ust_ctl_daemon_counter *counter, int cpu,
					  struct lttng_ust_abi_object_data **part)
{
	if (!counter || cpu < 0 || (uint32_t)cpu >= daemon_counter_cpu_count(counter_of(counter)))
		return -EINVAL;
	return wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_CPU,
			 cpu ? -1 : daemon_counter_fd(counter_of(counter), cpu), cpu, part);
}

int lttng_ust_ctl_create_counter_global_data(struct lttng_ust_ctl_daemon_counter *counter,
					     struct lttng_ust_abi_object_data **part)
{
	const int fd = counter ? daemon_counter_fd(counter_of(counter), -1) : -1;

	return fd < 0 ? -EINVAL : wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_GLOBAL, fd, 0, part);
}

/* A part's size is all that an application needs to know, so nothing is sent yet. */
int lttng_ust_ctl_send_counter_data_to_ust(int sock, int group,
					   struct lttng_ust_abi_object_data *whole)
{
	if (sock < 0 || group < 0 || !object_is(whole, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER))
		return -EINVAL;
	whole->size = group;
	return 0;
}

static int send_part(int sock, const struct lttng_ust_abi_object_data *whole,
		     const struct lttng_ust_abi_object_data *part,
		     enum lttng_ust_abi_object_type type)
{
	if (!object_is(whole, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER) || !object_is(part, type))
		return -EINVAL;
	return part->size ? 0 : send_descriptor(sock, WIRE_ADD_COUNTER, (int)whole->size, part);
}

int lttng_ust_ctl_send_counter_cpu_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
					       struct lttng_ust_abi_object_data *part)
{
	return send_part(sock, whole, part, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_CPU);
}

int lttng_ust_ctl_send_counter_global_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
						  struct lttng_ust_abi_object_data *part)
{
	return send_part(sock, whole, part, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_GLOBAL);
}
