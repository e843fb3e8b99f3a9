#include "liblttng-ust/control/listener/declare.h"

#include <string.h>

#include "common/base/log.h"
#include "common/schema/dynamic.h"
#include "common/schema/flatten.h"
#include "common/wire/fields.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/link/link.h"
#include "liblttng-ust/control/listener/handoff.h"
#include "liblttng-ust/events/statedump/statedump.h"

/* Requests that go out together, before any of their replies is read. */
struct window {
	struct link *link;
	struct channel_address address;
	struct buffer bytes;
	uint32_t first_serial;
	size_t count;
	int64_t *answers[WIRE_WINDOW]; /* by serial */
	struct buffer enum_keys;       /* uint64_t */
};

static void window_init(struct window *window, struct link *link, struct channel_address address)
{
	*window = (struct window){.link = link, .address = address, .first_serial = link->serial};
}

static size_t enum_count(const struct window *window)
{
	return window->enum_keys.size / sizeof(uint64_t);
}

static bool window_is_full(const struct window *window)
{
	return window->count == WIRE_WINDOW || enum_count(window) >= WIRE_WINDOW ||
	       window->bytes.size > WIRE_MAX_REQUEST_BYTES / 16;
}

static size_t begin(struct window *window, enum wire_type type)
{
	return wire_begin(&window->bytes,
			  (struct wire_header){.type = type,
					       .flags = window->bytes.size ? 0 : WIRE_NEW_WINDOW,
					       .serial = window->first_serial + window->count,
					       .handle = window->address.channel_handle,
					       .value = window->address.session_handle});
}

static void add_enum(struct window *window, const struct lttng_ust_schema_field *field)
{
	const uint64_t key = wire_enum_key(field);
	const uint64_t *keys = (const uint64_t *)window->enum_keys.data;
	size_t header_off;

	for (size_t i = 0; i < enum_count(window); i++) {
		if (keys[i] == key)
			return;
	}
	wire_put(&window->enum_keys, &key, sizeof(key));
	header_off = begin(window, WIRE_DECLARE_ENUM);
	wire_put_fields(&window->bytes, field, 1);
	wire_end(&window->bytes, header_off);
}

static void add_enums(struct window *window, const struct lttng_ust_schema_field *fields,
		      size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (fields[i].kind == LTTNG_UST_KIND_ENUM)
			add_enum(window, &fields[i]);
		else if (fields[i].kind == LTTNG_UST_KIND_DYNAMIC)
			add_enum(window, &dynamic_tag_field);
	}
}

static void expect_reply(struct window *window, size_t header_off, int64_t *answer)
{
	wire_end(&window->bytes, header_off);
	*answer = -ENOENT;
	window->answers[window->count++] = answer;
}

/*
 * The daemon ignores requests about a channel that it is destroying, and meanwhile waits for us
 * to release that channel. So this also watches for such a command, and gives -ENOENT.
 */
static int await_reply(const struct window *window)
{
	struct pollfd sockets[] = {{.fd = window->link->request_fd, .events = POLLIN},
				   {.fd = window->link->command_fd, .events = POLLIN}};
	struct wire_header command;

	for (;;) {
		const int ready = wire_poll(sockets, ARRAY_SIZE(sockets), DAEMON_PATIENCE_MS);

		if (ready == -EINTR)
			continue;
		if (ready <= 0)
			return ready ? ready : -EAGAIN;
		if (sockets[0].revents)
			return 0;
		if (wire_peek(sockets[1].fd, &command) && command.type == WIRE_RELEASE &&
		    (command.handle == window->address.channel_handle ||
		     command.handle == window->address.session_handle))
			return -ENOENT;
		sockets[1].fd = -1;
	}
}

/* Replies come in order, but some may be missing, and some be late ones to an earlier window. */
static int read_replies(const struct window *window)
{
	for (uint32_t idx = UINT32_MAX; idx != window->count - 1;) {
		struct wire_exchange exchange =
			wire_exchange_on(window->link->request_fd, DAEMON_PATIENCE_MS);
		struct wire_header reply;
		int result = await_reply(window);

		if (!result)
			result = wire_recv_bytes(&exchange, &reply, sizeof(reply));
		if (result)
			return result;
		if (reply.type != WIRE_REPLY || reply.size || reply.value > 0)
			return -EPROTO;
		idx = reply.serial - window->first_serial;
		if (idx < window->count)
			*window->answers[idx] = reply.value ? (int64_t)reply.value
							    : (int64_t)(uint32_t)reply.handle;
	}
	return 0;
}

/*
 * Sends the window and empties it. A daemon with per-process buffers refuses an event that it
 * has already seen, so after a timeout the only way to learn the IDs is a new connection.
 */
static int window_send(struct window *window)
{
	struct link *link = window->link;
	struct wire_exchange exchange = wire_exchange_on(link->request_fd, DAEMON_PATIENCE_MS);
	int result = 0;

	if (link->is_broken || window->bytes.failed) {
		result = link->is_broken ? -EPIPE : -ENOMEM;
	} else if (window->count) {
		link->serial += window->count;
		result = wire_send_bytes(&exchange, window->bytes.data, window->bytes.size);
		if (!result)
			result = read_replies(window);
		link->is_broken = result && result != -ENOENT;
	}
	buffer_fini(&window->bytes);
	buffer_fini(&window->enum_keys);
	window_init(window, link, window->address);
	return result;
}

static int declare_channel(struct link *link, struct channel_address address,
			   const struct lttng_ust_schema_field *contexts, size_t count,
			   enum ring_header *header)
{
	struct window window;
	size_t header_off;
	int64_t answer;
	int result;

	window_init(&window, link, address);
	add_enums(&window, contexts, count);
	header_off = begin(&window, WIRE_DECLARE_CHANNEL);
	wire_put_fields(&window.bytes, contexts, count);
	expect_reply(&window, header_off, &answer);
	result = window_send(&window);
	*header = RING_HEADER_LARGE;
	return result ? result : answer < 0 ? (int)answer : 0;
}

static void add_flat_event(struct window *window, const struct lttng_ust_schema_event *flat,
			   int64_t *id)
{
	const size_t size_before = window->bytes.size, keys_before = window->enum_keys.size;
	size_t header_off;

	add_enums(window, flat->fields, flat->field_count);
	header_off = begin(window, WIRE_DECLARE_EVENT);
	wire_put_event(&window->bytes, flat);
	if (!window->bytes.failed && window->bytes.size - header_off <= WIRE_MAX_REQUEST_BYTES) {
		expect_reply(window, header_off, id);
		return;
	}
	window->bytes.size = size_before;
	window->bytes.failed = false;
	window->enum_keys.size = keys_before;
	*id = -E2BIG;
}

static int declare_events(struct link *link, struct channel_address address,
			  const struct lttng_ust_schema_event *const *schemas, size_t count,
			  int64_t *ids)
{
	struct window window;
	int result = 0;

	window_init(&window, link, address);
	for (size_t i = 0; i < count && !result; i++) {
		struct lttng_ust_schema_event *flat;

		ids[i] = flat_schema_create(schemas[i], &flat);
		if (!ids[i]) {
			add_flat_event(&window, flat, &ids[i]);
			free(flat);
		}
		if (!window_is_full(&window) && i != count - 1)
			continue;
		result = window_send(&window);
		if (!result && i != count - 1)
			handoff_extend_waits();
	}
	for (size_t i = 0; i < count && !result; i++) {
		if (ids[i] < 0)
			lttng_ust_log_debug("the session daemon cannot take %s: %s",
					    schemas[i]->name, strerrordesc_np((int)-ids[i]));
	}
	return result;
}

static void remember_refusal(struct link *link, uint64_t hash)
{
	struct table_node *node = malloc(sizeof(*node));

	lttng_ust_lock();
	if (node && table_add(&link->refused_keys, node, hash))
		free(node);
	lttng_ust_unlock();
}

/*
 * When a map is full, the daemon refuses the key and then takes no more requests from us, which
 * would leave every other map and channel without. So we connect again, and the new connection
 * asks neither for that key nor for those that came after it. The map has a new handle by then,
 * and its capacity stands in for that.
 */
static int64_t ask_key(struct link *link, struct channel_address map, size_t capacity,
		       const char *key)
{
	const uint64_t hash = table_hash_text(capacity, key);
	int64_t cell = -ENOSPC;

	if (table_find(&link->refused_keys, hash))
		return cell;
	if (link->full_map != map.channel_handle) {
		struct window window;
		size_t header_off;
		int error;

		window_init(&window, link, map);
		header_off = begin(&window, WIRE_ASK_KEY);
		wire_put_text(&window.bytes, key);
		expect_reply(&window, header_off, &cell);
		error = window_send(&window);
		if (error || cell != -ENOSPC)
			return error ?: cell;
	}
	lttng_ust_log_debug("a map has no room for the key %s", key);
	remember_refusal(link, hash);
	link->full_map = map.channel_handle;
	link->is_broken = true;
	return cell;
}

const struct owner_ops declare_ops = {.register_channel = declare_channel,
				      .register_events = declare_events,
				      .ask_key = ask_key,
				      .dump_state = statedump_emit,
				      .flatten = true};
