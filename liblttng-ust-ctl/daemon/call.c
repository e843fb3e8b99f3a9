#include "liblttng-ust-ctl/daemon/call.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/ust-error.h>

/* Only a handle that has outlived 2^31 others can be met again. */
#define HANDLE_TRIES 16

static int receive_reply(struct wire_exchange *exchange, const struct call *call, int *outcome)
{
	struct wire_header reply;
	int result = wire_recv_bytes(exchange, &reply, sizeof(reply));

	if (result)
		return result;
	/* lttng-sessiond aborts on some codes above the errnos, so none of those gets through. */
	if (reply.type != WIRE_REPLY || reply.value > 0 || reply.value <= -LTTNG_UST_ERR ||
	    reply.size != (reply.value ? 0 : call->answer_size))
		return -EPROTO;
	*outcome = reply.value;
	return wire_recv_bytes(exchange, call->answer, reply.size);
}

int call_run(int sock, const struct call *call)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	int outcome = 0;
	int result = wire_send(&exchange, call->header, call->body,
			       call->passed_fd ? *call->passed_fd : -1);

	if (!result)
		result = receive_reply(&exchange, call, &outcome);
	if (result)
		wire_shutdown(sock);
	return result ? result : outcome;
}

int call_plain(int sock, enum wire_type type, int handle, int value)
{
	const struct call call = {.header = {.type = type, .handle = handle, .value = value}};

	return call_run(sock, &call);
}

static int32_t next_handle(void)
{
	static uint32_t issued;

	return (int32_t)(__atomic_fetch_add(&issued, 1, __ATOMIC_RELAXED) % INT32_MAX) + 1;
}

int call_create(int sock, struct call *call)
{
	int result = -EEXIST;

	for (int i = 0; i < HANDLE_TRIES && result == -EEXIST; i++) {
		call->header.value = next_handle();
		result = call_run(sock, call);
	}
	return result ? result : call->header.value;
}

struct lttng_ust_abi_object_data *call_new_object(enum lttng_ust_abi_object_type type)
{
	struct lttng_ust_abi_object_data *object = calloc(1, sizeof(*object));

	if (object) {
		object->type = type;
		object->handle = -1;
		object->u.stream.shm_fd = -1;
	}
	return object;
}

int call_create_object(int sock, struct call *call, enum lttng_ust_abi_object_type type,
		       struct lttng_ust_abi_object_data **object)
{
	struct lttng_ust_abi_object_data *created = call_new_object(type);
	const int handle = created ? call_create(sock, call) : -ENOMEM;

	if (handle < 0) {
		free(created);
		return handle;
	}
	created->handle = handle;
	*object = created;
	return 0;
}
