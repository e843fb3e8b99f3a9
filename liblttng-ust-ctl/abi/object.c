/*
 * Objects that carry shared memory from its creator to applications.
 *
 * Each holds at most one descriptor, in `u.stream.shm_fd` whatever its type, and one number, in
 * `size`:
 *
 *   type                 descriptor                          number
 *   channel              keeps the consumer's channel alive  how many rings
 *   stream               the ring                            its index
 *   counter              none                                see counter.c
 *   part of a counter    the cells                           its CPU, or 0
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "liblttng-ust-ctl/abi/handles.h"
#include "liblttng-ust-ctl/abi/object.h"
#include "liblttng-ust-ctl/core/heirs.h"
#include "liblttng-ust-ctl/core/pass.h"

/* What a channel's object has in its padding. Processes that share a channel get copies of it. */
struct channel_note {
	bool is_original;
	struct heirs *heirs; /* of the one process that has the original, or NULL */
};

_Static_assert(sizeof(struct channel_note) <= LTTNG_UST_ABI_OBJECT_DATA_PADDING1, "it fits");

static struct channel_note note_of(const struct lttng_ust_abi_object_data *object)
{
	struct channel_note note = {0};

	if (object_is(object, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL))
		memcpy(&note, object->padding1, sizeof(note));
	return note;
}

static void set_note(struct lttng_ust_abi_object_data *channel, struct channel_note note)
{
	memcpy(channel->padding1, &note, sizeof(note));
}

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

int object_wrap_copy(enum lttng_ust_abi_object_type type, int fd, uint64_t number,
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
	return object_wrap_copy(original->type, original->u.stream.shm_fd, original->size, copy);
}

static void release_inherited(struct lttng_ust_abi_object_data *channel, bool process_is_gone)
{
	if (process_is_gone) {
		heirs_await(note_of(channel).heirs, channel->u.stream.shm_fd);
	} else {
		heirs_destroy(note_of(channel).heirs);
		close(channel->u.stream.shm_fd);
	}
	channel->u.stream.shm_fd = -1;
	set_note(channel, (struct channel_note){0});
}

int lttng_ust_ctl_release_object(int sock, struct lttng_ust_abi_object_data *object)
{
	int result;

	if (!object)
		return -EINVAL;
	result = lttng_ust_ctl_release_handle(sock, object->handle);
	/* The type and handle stay: LTTng-tools 2.16 goes on using them, and releases again. */
	if (object_is(object, LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP)) {
		relay_destroy(relay_of(object));
		object->u.counter.data = NULL;
	} else if (object_is(object, LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER)) {
		relay_remove_rule(relay_rule_of(object), sock < 0);
		object->u.counter.data = NULL;
	} else if (note_of(object).heirs) {
		release_inherited(object, sock < 0 || result);
	} else if (object->u.stream.shm_fd >= 0) {
		close(object->u.stream.shm_fd);
		object->u.stream.shm_fd = -1;
	}
	return result;
}

int lttng_ust_ctl_create_channel_data(struct lttng_ust_ctl_consumer_channel *channel,
				      struct lttng_ust_abi_object_data **object)
{
	if (!channel)
		return -EINVAL;
	return object_wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL,
				channel_of(channel)->pipe.wakeup_fd,
				channel_of(channel)->stream_count, object);
}

int lttng_ust_ctl_create_stream_data(struct lttng_ust_ctl_consumer_stream *stream,
				     struct lttng_ust_abi_object_data **object)
{
	if (!stream || stream_of(stream)->ring_fd < 0)
		return -EINVAL;
	return object_wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_STREAM, stream_of(stream)->ring_fd,
				stream_of(stream)->idx, object);
}

int lttng_ust_ctl_send_channel_to_sessiond(int sock, struct lttng_ust_ctl_consumer_channel *channel)
{
	if (!channel)
		return -EINVAL;
	consumer_await_declaration(channel_of(channel));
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
	const int error =
		receive(sock, WIRE_PASS_CHANNEL, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL, channel);

	if (!error)
		set_note(*channel, (struct channel_note){.is_original = true});
	return error;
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
	handle = call_create_channel(sock, session, channel->size, lttng_ust_clock_source());
	if (handle < 0)
		return handle;
	channel->handle = handle;
	return 0;
}

int object_send_descriptor(int sock, enum wire_type type, int handle,
			   const struct lttng_ust_abi_object_data *object)
{
	return call_with_descriptor(sock, type, handle, (int)object->size, object->u.stream.shm_fd);
}

int lttng_ust_ctl_send_stream_to_ust(int sock, struct lttng_ust_abi_object_data *channel,
				     struct lttng_ust_abi_object_data *stream)
{
	struct channel_note note = note_of(channel);
	int fd = -1, result;

	if (!object_is(channel, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL) ||
	    !object_is(stream, LTTNG_UST_ABI_OBJECT_TYPE_STREAM))
		return -EINVAL;
	if (note.is_original && !note.heirs) {
		note.heirs = heirs_create(sock, stream->u.stream.shm_fd, &fd);
		set_note(channel, note);
	}
	result = call_with_descriptor(sock, WIRE_ADD_RING, channel->handle, (int)stream->size,
				      fd < 0 ? stream->u.stream.shm_fd : fd);
	wire_close(&fd);
	return result;
}

int lttng_ust_ctl_sock_flush_buffer(int sock, struct lttng_ust_abi_object_data *channel)
{
	if (!object_is(channel, LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL))
		return -EINVAL;
	return call_plain(sock, WIRE_FLUSH, channel->handle, 0);
}
