/* What an application declares to a private daemon. */
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-ctl-daemon.h>

#include "common/wire/fields.h"
#include "common/wire/socket.h"

struct request {
	struct lttng_ust_ctl_request visible;
	struct wire_buffer body;
	struct wire_arena arena;
};

static void read_channel(struct request *request, struct wire_cursor *cursor)
{
	uint32_t count = 0;

	request->visible.type = LTTNG_UST_CTL_REQUEST_CHANNEL;
	request->visible.contexts = wire_get_contexts(cursor, &request->arena, &count);
	request->visible.count = count;
}

/* Reads a batch's length, and returns room for that many pointers. */
static void *read_batch(struct request *request, struct wire_cursor *cursor)
{
	const uint32_t count = wire_get_u32(cursor);
	void *pointers = count <= WIRE_MAX_BATCH
				 ? wire_arena_alloc(&request->arena, count, sizeof(void *))
				 : NULL;

	cursor->failed |= !pointers;
	request->visible.count = pointers ? count : 0;
	return pointers;
}

static void read_events(struct request *request, struct wire_cursor *cursor)
{
	const struct lttng_ust_schema_event **events = read_batch(request, cursor);

	request->visible.type = LTTNG_UST_CTL_REQUEST_EVENTS;
	request->visible.events = events;
	for (size_t i = 0; events && i < request->visible.count; i++)
		events[i] = wire_get_event(cursor, &request->arena);
}

static void read_names(struct request *request, struct wire_cursor *cursor)
{
	const char **names = read_batch(request, cursor);

	request->visible.type = LTTNG_UST_CTL_REQUEST_NAMES;
	request->visible.names = names;
	request->visible.session = request->visible.channel = -1;
	for (size_t i = 0; names && i < request->visible.count; i++)
		names[i] = wire_get_text(cursor, LTTNG_UST_MAX_NAME_LENGTH);
}

static int receive(int sock, struct request *request)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	struct wire_header header;
	struct wire_cursor cursor;
	const int result =
		wire_recv(&exchange, &header, &request->body, WIRE_MAX_REQUEST_BYTES, NULL);

	if (result)
		return result;
	cursor = wire_cursor_over(&request->body);
	request->visible.session = header.value;
	request->visible.channel = header.handle;
	if (header.type == WIRE_DECLARE_CHANNEL)
		read_channel(request, &cursor);
	else if (header.type == WIRE_DECLARE_EVENTS)
		read_events(request, &cursor);
	else if (header.type == WIRE_DECLARE_NAMES)
		read_names(request, &cursor);
	else
		return -EPROTO;
	return wire_cursor_is_done(&cursor) ? 0 : -EPROTO;
}

int lttng_ust_ctl_recv_request(int sock, struct lttng_ust_ctl_request **request)
{
	struct request *received;
	int result;

	if (!request)
		return -EINVAL;
	received = calloc(1, sizeof(*received));
	if (!received)
		return -ENOMEM;
	result = receive(sock, received);
	if (result)
		lttng_ust_ctl_request_destroy(&received->visible);
	else
		*request = &received->visible;
	return result;
}

void lttng_ust_ctl_request_destroy(struct lttng_ust_ctl_request *request)
{
	struct request *whole = (struct request *)request;

	if (!whole)
		return;
	wire_arena_fini(&whole->arena);
	wire_buffer_fini(&whole->body);
	free(whole);
}

static int answer(int sock, struct wire_header header, const void *body)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);

	header.type = WIRE_REPLY;
	return wire_send(&exchange, header, body, -1);
}

int lttng_ust_ctl_answer_channel(int sock, enum lttng_ust_ctl_event_header header, int result)
{
	return answer(sock, (struct wire_header){.handle = header, .value = result}, NULL);
}

int lttng_ust_ctl_answer_events(int sock, const int64_t *ids, size_t count)
{
	if (count > WIRE_MAX_BATCH || (count && !ids))
		return -EINVAL;
	return answer(sock, (struct wire_header){.size = count * sizeof(*ids)}, ids);
}

int lttng_ust_ctl_answer_names(int sock, bool want_more)
{
	return answer(sock, (struct wire_header){.handle = want_more}, NULL);
}
