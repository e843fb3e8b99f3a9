#include "liblttng-ust-ctl/core/request.h"

#include <errno.h>

#include "common/base/log.h"
#include "common/wire/socket.h"

static void read_channel(struct request *request, struct wire_cursor *cursor)
{
	uint32_t count = 0;

	request->contexts = wire_get_contexts(cursor, &request->arena, &count);
	request->count = count;
}

/* Reads a batch's length, and returns room for that many pointers. */
static void *read_batch(struct request *request, struct wire_cursor *cursor)
{
	const uint32_t count = wire_get_u32(cursor);
	void *pointers = count <= WIRE_MAX_BATCH
				 ? arena_alloc(&request->arena, count, sizeof(void *))
				 : NULL;

	cursor->failed |= !pointers;
	request->count = pointers ? count : 0;
	return pointers;
}

static void read_events(struct request *request, struct wire_cursor *cursor)
{
	const struct lttng_ust_schema_event **events = read_batch(request, cursor);

	request->events = events;
	for (size_t i = 0; events && i < request->count; i++)
		events[i] = wire_get_event(cursor, &request->arena);
}

static void read_texts(struct request *request, struct wire_cursor *cursor, size_t max_length)
{
	const char **names = read_batch(request, cursor);

	request->names = names;
	for (size_t i = 0; names && i < request->count; i++)
		names[i] = wire_get_text(cursor, max_length);
}

int request_receive(int sock, struct request *request)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	struct wire_cursor cursor;
	int result;

	*request = (struct request){0};
	result = wire_recv(&exchange, &request->header, &request->body, WIRE_MAX_REQUEST_BYTES,
			   &request->passed_fd);
	if (result || request->header.type == WIRE_ASK_PROBES)
		return result;
	cursor = wire_cursor_over(&request->body);
	if (request->header.type == WIRE_DECLARE_CHANNEL)
		read_channel(request, &cursor);
	else if (request->header.type == WIRE_DECLARE_EVENTS)
		read_events(request, &cursor);
	else if (request->header.type == WIRE_DECLARE_NAMES)
		read_texts(request, &cursor, LTTNG_UST_MAX_NAME_LENGTH);
	else if (request->header.type == WIRE_DECLARE_PROBLEMS)
		read_texts(request, &cursor, LOG_MAX_LENGTH);
	else if (request->header.type != WIRE_ASK_NAMESPACE)
		return -EPROTO;
	return wire_cursor_is_done(&cursor) ? 0 : -EPROTO;
}

void request_fini(struct request *request)
{
	arena_fini(&request->arena);
	buffer_fini(&request->body);
	wire_close(&request->passed_fd);
}

int request_answer(int sock, int32_t handle, int result, const void *body, size_t size)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	const struct wire_header header = {
		.type = WIRE_REPLY, .handle = handle, .value = result, .size = size};

	return wire_send(&exchange, header, body, -1);
}
