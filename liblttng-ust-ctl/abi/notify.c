/*
 * What an application declares to a session daemon.
 *
 * Nonsense is an error, on which the daemon closes the socket. A declaration that is well formed
 * but that the daemon could not print is refused here, and reaches it with handles of -1: it
 * ignores those, as it does the handles of a session that is ending.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/array.h"
#include "common/wire/fields.h"
#include "common/wire/socket.h"
#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/records.h"
#include "liblttng-ust-ctl/core/peer.h"

/* A window closes after the event that brings it to WIRE_WINDOW enums. */
#define MAX_WINDOW_ENUMS (WIRE_WINDOW + LTTNG_UST_MAX_FIELDS)
#define MAX_RECENT_CHANNELS 65536

int lttng_ust_ctl_recv_notify(int sock, enum lttng_ust_ctl_notify_cmd *next)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	struct peer *peer = peer_of(sock);
	struct wire_header header;
	int result;

	if (!peer || !next)
		return sock < 0 || !next ? -EINVAL : -ENOMEM;
	peer->request.type = 0;
	result = wire_await(&exchange);
	if (result)
		return result;
	exchange = wire_exchange_on(sock, PEER_PATIENCE_MS);
	result = wire_recv(&exchange, &header, &peer->body, WIRE_MAX_REQUEST_BYTES, NULL);
	if (!result && header.type == WIRE_DECLARE_EVENT) {
		*next = LTTNG_UST_CTL_NOTIFY_CMD_EVENT;
	} else if (!result && header.type == WIRE_DECLARE_CHANNEL) {
		*next = LTTNG_UST_CTL_NOTIFY_CMD_CHANNEL;
	} else if (!result && header.type == WIRE_DECLARE_ENUM) {
		*next = LTTNG_UST_CTL_NOTIFY_CMD_ENUM;
	} else if (!result && header.type == WIRE_ASK_KEY && generation.has_maps) {
		*next = (enum lttng_ust_ctl_notify_cmd)ABI_NOTIFY_KEY;
	} else {
		peer_reset(sock);
		return result ? result : -EPROTO;
	}
	peer->request = header;
	if (header.flags & WIRE_NEW_WINDOW)
		peer->enum_count = 0;
	return 0;
}

static int to_records(const struct peer *peer, const struct lttng_ust_schema_field *fields,
		      uint32_t count, size_t *record_count, struct lttng_ust_ctl_field **items)
{
	struct records records = {.session = peer->request.value,
				  .enums = peer->enums,
				  .enum_count = peer->enum_count};
	const int result = records_from_fields(&records, fields, count);

	*items = records.items;
	*record_count = records.count;
	return result;
}

/* Ends the reading of a request. `refusal` is 0, or the result that the application gets. */
static int deliver(int sock, struct peer *peer, int refusal, int *session, int *channel)
{
	*session = refusal ? -1 : peer->request.value;
	*channel = refusal ? -1 : peer->request.handle;
	return refusal ? peer_reply(sock, peer->request.type, 0, refusal) : 0;
}

int lttng_ust_ctl_recv_register_channel(int sock, int *session, int *channel, size_t *record_count,
					struct lttng_ust_ctl_field **records)
{
	struct peer *peer = peer_serving(sock, WIRE_DECLARE_CHANNEL);
	const struct lttng_ust_schema_field *contexts;
	struct arena arena = {0};
	struct wire_cursor cursor;
	uint32_t count;
	int refusal = -EINVAL;

	if (!peer)
		return -EINVAL;
	*records = NULL;
	*record_count = 0;
	cursor = wire_cursor_over(&peer->body);
	/* Users choose the names of contexts, so a bad one is no reason to hang up. */
	contexts = wire_get_contexts(&cursor, &arena, &count);
	if (wire_cursor_is_done(&cursor))
		refusal = to_records(peer, contexts, count, record_count, records);
	arena_fini(&arena);
	buffer_fini(&peer->body);
	return deliver(sock, peer, refusal, session, channel);
}

static void remember_channel(struct peer *peer)
{
	if (peer->channel_count == MAX_RECENT_CHANNELS) {
		peer->channel_count /= 2;
		memcpy(peer->channels, peer->channels + peer->channel_count,
		       peer->channel_count * sizeof(*peer->channels));
	}
	if (ARRAY_GROW(peer->channels, peer->channel_count))
		peer->channels[peer->channel_count++] = peer->request.handle;
}

/* The event of a channel that has no stream block would make the metadata unreadable. */
static bool knows_channel(const struct peer *peer)
{
	for (size_t i = peer->channel_count; i; i--) {
		if (peer->channels[i - 1] == peer->request.handle)
			return true;
	}
	return false;
}

int lttng_ust_ctl_reply_register_channel(int sock, uint32_t stream_id,
					 enum lttng_ust_ctl_channel_header header, int result)
{
	struct peer *peer = peer_serving(sock, WIRE_DECLARE_CHANNEL);

	/* The consumer writes the packet headers, so applications have no use for it. */
	(void)stream_id;
	if (!result && header != LTTNG_UST_CTL_CHANNEL_HEADER_LARGE)
		result = -ENOTSUP;
	if (peer && !result)
		remember_channel(peer);
	return peer_reply(sock, WIRE_DECLARE_CHANNEL, WIRE_HEADER_LARGE, result);
}

int lttng_ust_ctl_recv_register_enum(int sock, int *session, char *name,
				     struct lttng_ust_ctl_enum_entry **labels, size_t *label_count)
{
	struct peer *peer = peer_serving(sock, WIRE_DECLARE_ENUM);
	const struct lttng_ust_schema_field *field;
	struct arena arena = {0};
	struct wire_cursor cursor;
	int result = -EPROTO;

	if (!peer)
		return -EINVAL;
	cursor = wire_cursor_over(&peer->body);
	field = wire_get_enum_field(&cursor, &arena);
	if (wire_cursor_is_done(&cursor) && peer->enum_count < MAX_WINDOW_ENUMS) {
		*session = peer->request.value;
		wire_copy_name(name, field->enumeration->name, LTTNG_UST_ABI_SYM_NAME_LEN);
		peer->enum_key = wire_enum_key(field);
		result = records_from_labels(field, labels, label_count);
	}
	arena_fini(&arena);
	buffer_fini(&peer->body);
	return result;
}

/* The ID stays here, where no application can alter it. */
int lttng_ust_ctl_reply_register_enum(int sock, uint64_t id, int result)
{
	struct peer *peer = peer_serving(sock, WIRE_DECLARE_ENUM);

	if (!peer)
		return -EINVAL;
	peer->request.type = 0;
	if (!result && ARRAY_GROW(peer->enums, peer->enum_count))
		peer->enums[peer->enum_count++] =
			(struct known_enum){peer->enum_key, id, peer->request.value};
	return 0;
}

static int check_and_convert(const struct peer *peer, const struct lttng_ust_schema_event *event,
			     size_t *record_count, struct lttng_ust_ctl_field **records)
{
	*records = NULL;
	*record_count = 0;
	if (!knows_channel(peer))
		return -ENOENT;
	return to_records(peer, event->fields, event->field_count, record_count, records);
}

/* Later daemons pass one more output, a token, and never read it. */
int lttng_ust_ctl_recv_register_event(int sock, int *session, int *channel, char *name,
				      int *loglevel, char **signature, size_t *record_count,
				      struct lttng_ust_ctl_field **records, char **model_uri)
{
	struct peer *peer = peer_serving(sock, WIRE_DECLARE_EVENT);
	const struct lttng_ust_schema_event *event;
	struct arena arena = {0};
	struct wire_cursor cursor;
	int result = -EPROTO;
	bool has_uri;

	if (!peer)
		return -EINVAL;
	cursor = wire_cursor_over(&peer->body);
	event = wire_get_event(&cursor, &arena);
	if (!wire_cursor_is_done(&cursor))
		goto forget_request;
	wire_copy_name(name, event->name, LTTNG_UST_ABI_SYM_NAME_LEN);
	records_mend_text(name);
	*loglevel = event->loglevel;
	/* The daemon needs a signature, and never looks at it. */
	*signature = strdup("");
	/* Readers warn about an empty URI. */
	has_uri = event->model_uri && event->model_uri[0];
	*model_uri = has_uri ? records_from_uri(event->model_uri) : NULL;
	if (!*signature || (has_uri && !*model_uri))
		result = -ENOMEM;
	else
		result = deliver(sock, peer, check_and_convert(peer, event, record_count, records),
				 session, channel);
	if (result) {
		free(*signature);
		free(*model_uri);
	}
forget_request:
	arena_fini(&arena);
	buffer_fini(&peer->body);
	return result;
}

int lttng_ust_ctl_reply_register_event(int sock, uint32_t id, int result)
{
	return peer_reply(sock, WIRE_DECLARE_EVENT, (int32_t)id, result);
}
