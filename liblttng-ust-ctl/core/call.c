#include "liblttng-ust-ctl/core/call.h"

#include <errno.h>

#include <lttng/ust-error.h>

#include "liblttng-ust-ctl/core/peer.h"

/* Only a handle that has outlived 2^31 others can be met again. */
#define HANDLE_TRIES 16

struct call {
	struct wire_header header;
	const void *body;
	const int *passed_fd; /* or NULL */
	void *answer;         /* for the body of a reply that reports success */
	size_t answer_size;
};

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

static int call_run(int sock, const struct call *call)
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

int32_t call_next_handle(void)
{
	static uint32_t issued;

	return (int32_t)(__atomic_fetch_add(&issued, 1, __ATOMIC_RELAXED) % INT32_MAX) + 1;
}

/* Chooses a handle, and returns it. */
static int call_create(int sock, struct call *call)
{
	int result = -EEXIST;

	for (int i = 0; i < HANDLE_TRIES && result == -EEXIST; i++) {
		call->header.value = call_next_handle();
		result = call_run(sock, call);
	}
	return result ? result : call->header.value;
}

int call_with_descriptor(int sock, enum wire_type type, int handle, int value, int fd)
{
	const struct call call = {.header = {.type = type, .handle = handle, .value = value},
				  .passed_fd = &fd};

	return fd < 0 ? -EINVAL : call_run(sock, &call);
}

static int create(int sock, enum wire_type type, int parent, const void *body, uint32_t size)
{
	struct call call = {.header = {.type = type, .handle = parent, .size = size}, .body = body};

	return call_create(sock, &call);
}

/*
 * lttng-sessiond aborts if it adds a session to an application that its other thread has just
 * unregistered. Waiting for the reply gives that thread the time, so look again afterwards.
 */
int call_create_session(int sock)
{
	struct pollfd hangup = {.fd = sock, .events = POLLRDHUP};
	const int handle = create(sock, WIRE_CREATE_SESSION, 0, NULL, 0);

	return handle >= 0 && wire_poll(&hangup, 1, 0) > 0 ? -EPIPE : handle;
}

int call_create_channel(int sock, int session, uint32_t ring_count,
			const struct clock_source *clock)
{
	const struct wire_channel body = {ring_count, lttng_ust_private_landmark_of(clock)};

	return create(sock, WIRE_CREATE_CHANNEL, session, &body, sizeof(body));
}

int call_add_context(int sock, int channel, const struct wire_context *context)
{
	const struct call call = {
		.header = {.type = WIRE_ADD_CONTEXT, .handle = channel, .size = sizeof(*context)},
		.body = context};

	return call_run(sock, &call);
}

int call_create_rule(int sock, int channel, const struct wire_rule *rule)
{
	return create(sock, WIRE_CREATE_RULE, channel, rule, sizeof(*rule));
}

/* Consumes the body. */
static int add_to_rule(int sock, enum wire_type type, uint16_t flags, int handle,
		       struct buffer *body)
{
	const struct call call = {
		.header = {.type = type, .flags = flags, .handle = handle, .size = body->size},
		.body = body->data};
	const int result = body->failed ? -ENOMEM : call_run(sock, &call);

	buffer_fini(body);
	return result;
}

int call_add_exclusions(int sock, int rule, struct buffer *patterns)
{
	return add_to_rule(sock, WIRE_ADD_EXCLUSIONS, 0, rule, patterns);
}

int call_add_code(int sock, enum wire_type type, uint16_t flags, int rule,
		  struct wire_bytecode head, const unsigned char *code)
{
	struct buffer body = {0};

	if (head.length > WIRE_MAX_CODE_BYTES)
		return -E2BIG;
	wire_put(&body, &head, sizeof(head));
	wire_put(&body, code, head.length);
	return add_to_rule(sock, type, flags, rule, &body);
}

int call_create_group(int sock)
{
	struct peer *peer = peer_of(sock);

	if (!peer)
		return sock < 0 ? -EBADF : -ENOMEM;
	peer->group = create(sock, WIRE_CREATE_GROUP, 0, NULL, 0);
	return peer->group;
}

/* The queue costs a thread, so only a group with notifiers has one. */
static int share_queue(int sock, int group, struct relay *relay)
{
	int fd, result = relay_start(relay, &fd);

	if (result || fd < 0)
		return result;
	result = call_with_descriptor(sock, WIRE_ADD_QUEUE, group, 0, fd);
	wire_close(&fd);
	if (result)
		relay_cancel(relay);
	return result;
}

int call_create_notifier(int sock, int group, struct relay *relay, const struct wire_rule *rule,
			 struct relay_rule **relayed)
{
	int result = share_queue(sock, group, relay);

	if (result)
		return result;
	*relayed = relay_add_rule(relay, rule->token);
	result =
		*relayed ? create(sock, WIRE_CREATE_NOTIFIER, group, rule, sizeof(*rule)) : -ENOMEM;
	if (result < 0)
		relay_remove_rule(*relayed, false);
	return result;
}

int call_create_map(int sock, int session, struct wire_map map)
{
	return create(sock, WIRE_CREATE_MAP, session, &map, sizeof(map));
}

int call_create_map_rule(int sock, int map, const struct buffer *body)
{
	return body->failed ? -ENOMEM
			    : create(sock, WIRE_CREATE_MAP_RULE, map, body->data, body->size);
}

int call_create_list(int sock, bool of_fields)
{
	struct call call = {
		.header = {.type = WIRE_CREATE_LIST, .flags = of_fields ? WIRE_LIST_FIELDS : 0}};
	struct peer *peer = peer_of(sock);

	if (peer)
		peer->listed = 0;
	return call_create(sock, &call);
}

/* `lttng list` prints names as they are. */
static void make_printable(char name[WIRE_NAME_SIZE])
{
	for (name[WIRE_NAME_SIZE - 1] = '\0'; *name; name++) {
		if ((unsigned char)*name < ' ' || *name == 0x7f)
			*name = '?';
	}
}

/* One application's error would fail the listing of all, so it only ends its own list. */
int call_next_entry(int sock, int list, struct wire_entry *entry)
{
	const struct call call = {.header = {.type = WIRE_NEXT_ENTRY, .handle = list},
				  .answer = entry,
				  .answer_size = sizeof(*entry)};
	struct peer *peer = peer_of(sock);
	int result;

	if (!peer)
		return sock < 0 ? -EBADF : -ENOMEM;
	if (peer->listed == WIRE_MAX_LISTED)
		return -LTTNG_UST_ERR_NOENT;
	peer->listed++;
	*entry = (struct wire_entry){0};
	result = call_run(sock, &call);
	make_printable(entry->event);
	make_printable(entry->field);
	return !result || result == -EPIPE ? result : -LTTNG_UST_ERR_NOENT;
}

int call_final(int sock, uint16_t flags)
{
	return call_run(sock, &(struct call){.header = {.type = WIRE_FINAL, .flags = flags}});
}
