/* Maps: the rules that count events, and the keys that applications ask for. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/log.h"
#include "liblttng-ust-ctl/abi-2.16/exports.h"
#include "liblttng-ust-ctl/abi/object.h"
#include "liblttng-ust-ctl/core/peer.h"

/* A rule is this head, a dimension and its tokens. Each of those starts with its own size. */
struct rule_head {
	uint32_t size;
	uint32_t action; /* 0 adds one */
	struct event_2_16 event;
	uint32_t dimension_count;
} LTTNG_UST_PACKED;

struct dimension {
	uint32_t size;
	uint32_t key_type; /* 0 is made of tokens */
	uint32_t token_count;
};

enum token_type {
	TOKEN_TEXT,
	TOKEN_EVENT,
	TOKEN_PROVIDER,
};

static void put_token(struct buffer *key, struct wire_cursor *cursor)
{
	const uint32_t size = wire_get_u32(cursor), type = wire_get_u32(cursor);
	const uint32_t text_size = type == TOKEN_TEXT ? wire_get_u32(cursor) : 0;

	cursor->failed |= type > TOKEN_PROVIDER || size != (type == TOKEN_TEXT ? 12 : 8) ||
			  text_size > cursor->left;
	if (cursor->failed)
		return;
	wire_put_u32(key, type == TOKEN_TEXT    ? WIRE_TOKEN_TEXT
			  : type == TOKEN_EVENT ? WIRE_TOKEN_EVENT
						: WIRE_TOKEN_PROVIDER);
	if (type != TOKEN_TEXT)
		return;
	cursor->failed = !text_size || cursor->next[text_size - 1];
	if (!cursor->failed)
		wire_put_text(key, (const char *)cursor->next);
	cursor->next += text_size;
	cursor->left -= text_size;
}

int lttng_ust_ctl_counter_create_event(int sock, struct lttng_ust_abi_counter_event *description,
				       size_t size, struct lttng_ust_abi_object_data *map,
				       struct lttng_ust_abi_object_data **object)
{
	struct wire_cursor cursor = {.next = (const unsigned char *)description, .left = size};
	struct lttng_ust_abi_object_data *created;
	struct dimension dimension;
	struct buffer body = {0};
	struct rule_head head;
	struct wire_rule rule;
	int result;

	if (!description || !object_is(map, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER) || !object)
		return -EINVAL;
	wire_get(&cursor, &head, sizeof(head));
	wire_get(&cursor, &dimension, sizeof(dimension));
	if (head.size != sizeof(head) || head.action || head.dimension_count != 1 ||
	    dimension.size != sizeof(dimension) || dimension.key_type)
		return -EINVAL;
	result = object_prepare_rule(event_2_16_read(&head.event), LTTNG_UST_ABI_OBJECT_TYPE_EVENT,
				     &rule, &created);
	if (result)
		return result;
	wire_put(&body, &rule, sizeof(rule));
	for (uint32_t i = 0; i < dimension.token_count && !cursor.failed; i++)
		put_token(&body, &cursor);
	result = wire_cursor_is_done(&cursor) ? call_create_map_rule(sock, map->handle, &body)
					      : -EINVAL;
	buffer_fini(&body);
	return object_settle(created, result, object);
}

int lttng_ust_ctl_recv_register_key(int sock, int *session, int *map, uint32_t *dimension,
				    uint64_t **indexes, char **key, uint64_t *token)
{
	struct peer *peer = peer_serving(sock, WIRE_ASK_KEY);
	struct wire_cursor cursor;
	const char *text;

	if (!peer)
		return -EINVAL;
	cursor = wire_cursor_over(&peer->body);
	text = wire_get_text(&cursor, WIRE_MAX_KEY_LENGTH);
	if (!wire_cursor_is_done(&cursor))
		return -EPROTO;
	*session = peer->request.value;
	*map = peer->request.handle;
	*dimension = 0;
	*indexes = NULL;
	*token = 0;
	*key = strdup(text);
	buffer_fini(&peer->body);
	return *key ? 0 : -ENOMEM;
}

int lttng_ust_ctl_reply_register_key(int sock, uint64_t idx, int result)
{
	if (result)
		lttng_ust_log_error("a map is full or gone, so some events are not counted in it. "
				    "A larger --max-key-count makes room");
	return peer_reply(sock, WIRE_ASK_KEY, (int32_t)idx, result ? -ENOSPC : 0);
}
