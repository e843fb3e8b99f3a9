/*
 * All that a daemon reads from an application. The first byte picks the conversation.
 *
 * Sources: liblttng-ust-ctl/core/call.c liblttng-ust-ctl/core/captures.c
 * Sources: liblttng-ust-ctl/core/hello.c liblttng-ust-ctl/abi/list.c
 * Sources: liblttng-ust-ctl/abi/notify.c liblttng-ust-ctl/core/peer.c
 * Sources: liblttng-ust-ctl/abi/records.c liblttng-ust-ctl/abi-2.13/private-daemon.c
 * Sources: liblttng-ust-ctl/core/request.c liblttng-ust-ctl/core/relay.c
 * Sources: liblttng-ust-ctl/abi/hello.c liblttng-ust-ctl/abi-2.13/generation.c
 * Sources: liblttng-ust-ctl/abi/spelling.c
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <lttng/ust-ctl-daemon.h>
#include <lttng/ust-error.h>

#include "common/base/clock.h"
#include "common/base/landmark.h"
#include "common/base/log.h"
#include "common/schema/schema.h"
#include "common/wire/fields.h"
#include "common/trigger/queue.h"
#include "liblttng-ust-ctl/core/captures.h"
#include "liblttng-ust-ctl/core/peer.h"

/* Few enough that the replies fit the socket, which no one reads. */
#define MOST_MESSAGES 100
#define MOST_BYTES 65536

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const struct clock_source *lttng_ust_clock_source(void)
{
	static const struct clock_source any;

	return &any;
}

struct landmark lttng_ust_private_landmark_of(const struct clock_source *clock)
{
	(void)clock;
	return (struct landmark){0};
}

void lttng_ust_log_error(const char *format, ...)
{
	(void)format;
}

static void check_quotable(const char *text)
{
	assert(!strpbrk(text, "\"\\\n"));
}

static void check_and_free(struct lttng_ust_ctl_field *records, size_t count)
{
	assert(!records == !count);
	for (size_t i = 0; i < count; i++) {
		const int type = records[i].type.atype;

		assert(!strpbrk(records[i].name, "\"\\\n ;{}"));
		if (type >= lttng_ust_ctl_atype_enum_nestable &&
		    type <= lttng_ust_ctl_atype_sequence_nestable)
			assert(i + 1 < count &&
			       records[i + 1].type.atype == lttng_ust_ctl_atype_integer);
	}
	free(records);
}

static int serve_notification(int sock)
{
	char name[LTTNG_UST_ABI_SYM_NAME_LEN], *signature, *uri;
	struct lttng_ust_ctl_enum_entry *labels;
	struct lttng_ust_ctl_field *records;
	enum lttng_ust_ctl_notify_cmd next;
	int session, channel, level;
	size_t count;

	if (lttng_ust_ctl_recv_notify(sock, &next))
		return -1;
	if (next == LTTNG_UST_CTL_NOTIFY_CMD_ENUM) {
		if (lttng_ust_ctl_recv_register_enum(sock, &session, name, &labels, &count))
			return -1;
		for (size_t i = 0; i < count; i++)
			assert(!strchr(labels[i].string, '\n'));
		free(labels);
		return lttng_ust_ctl_reply_register_enum(sock, 1, 0);
	}
	if (next == LTTNG_UST_CTL_NOTIFY_CMD_CHANNEL) {
		if (lttng_ust_ctl_recv_register_channel(sock, &session, &channel, &count, &records))
			return -1;
		check_and_free(records, count);
		return lttng_ust_ctl_reply_register_channel(sock, 0,
							    LTTNG_UST_CTL_CHANNEL_HEADER_LARGE, 0);
	}
	if (lttng_ust_ctl_recv_register_event(sock, &session, &channel, name, &level, &signature,
					      &count, &records, &uri))
		return -1;
	check_quotable(name);
	check_quotable(uri ? uri : "");
	check_and_free(records, count);
	free(signature);
	free(uri);
	return lttng_ust_ctl_reply_register_event(sock, 0, 0);
}

static void check_round_trip(const struct lttng_ust_schema_event *event)
{
	struct buffer bytes = {0};
	struct arena arena = {0};
	const struct lttng_ust_schema_event *copy;
	struct wire_cursor cursor;

	wire_put_event(&bytes, event);
	cursor = wire_cursor_over(&bytes);
	copy = wire_get_event(&cursor, &arena);
	assert(wire_cursor_is_done(&cursor) && schema_equal(copy, event));
	arena_fini(&arena);
	buffer_fini(&bytes);
}

static int serve_request(int sock)
{
	struct lttng_ust_ctl_request *request;

	if (lttng_ust_ctl_recv_request(sock, &request))
		return -1;
	for (size_t i = 0; i < request->count; i++) {
		if (request->type == LTTNG_UST_CTL_REQUEST_EVENTS)
			check_round_trip(request->events[i]);
		else if (request->type == LTTNG_UST_CTL_REQUEST_NAMES)
			assert(strlen(request->names[i]) <= LTTNG_UST_MAX_NAME_LENGTH);
		else
			check_quotable(request->contexts[i].name);
	}
	lttng_ust_ctl_request_destroy(request);
	return 0;
}

static int serve_hello(int sock)
{
	char name[LTTNG_UST_ABI_PROCNAME_LEN];
	enum lttng_ust_ctl_socket_type type;
	struct lttng_ust_ctl_hello hello;
	uint32_t pid, any;
	int order;

	if (!lttng_ust_ctl_recv_reg_msg(sock, &type, &any, &any, &pid, &any, &any, &any, &any, &any,
					&any, &any, &any, &any, &order, name))
		assert(pid == (uint32_t)getpid());
	check_quotable(name);
	return lttng_ust_ctl_recv_hello(sock, "00000000000000000000000000000000", &hello);
}

static int read_list(int sock)
{
	struct lttng_ust_abi_field_iter entry;
	const int list = lttng_ust_ctl_tracepoint_field_list(sock);

	assert(list > -LTTNG_UST_ERR);
	if (list < 0 || lttng_ust_ctl_tracepoint_field_list_get(sock, list, &entry))
		return -1;
	assert(strlen(entry.event_name) + strlen(entry.field_name) <=
	       2 * LTTNG_UST_MAX_NAME_LENGTH);
	return 0;
}

static void read_queue(const uint8_t *data, size_t size)
{
	static struct queue queue;
	struct notification notification;
	uint32_t pos = QUEUE_BYTES - 64, end_pos;

	memset(&queue, 0, sizeof(queue));
	for (size_t i = 0; i < size; i++)
		((unsigned char *)queue.words)[(pos + i) % QUEUE_BYTES] = data[i];
	for (enum queue_slot slot; (slot = queue_peek(&queue, pos, &notification, &end_pos));) {
		if (slot == QUEUE_SLOT_READY)
			captures_are_valid(notification.captures, notification.capture_size,
					   notification.token % 32, true);
		queue_release(&queue, pos, end_pos);
		pos = end_pos;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static int (*const steps[])(int) = {serve_notification, serve_request, serve_hello,
					    read_list};
	int ends[2];

	if (!size || size > MOST_BYTES)
		return 0;
	if (data[0] >= ARRAY_SIZE(steps)) {
		read_queue(data + 1, size - 1);
		return 0;
	}
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[0], data + 1, size - 1) < 0)
		abort();
	shutdown(ends[0], SHUT_WR);
	for (int i = 0; i < MOST_MESSAGES && !steps[data[0]](ends[1]); i++)
		;
	peer_reset(ends[1]);
	close(ends[0]);
	close(ends[1]);
	return 0;
}
