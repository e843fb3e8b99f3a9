/* Running a daemon's commands. */
#include <string.h>

#include "common/base/log.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/control/link/handle.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/emit/notify.h"

struct command {
	struct link *link;
	struct wire_header header;
	struct wire_cursor body;
	int passed_fd;          /* -1 also if our table had no room for it */
	struct handle *target;  /* of one of the kinds that the handler serves */
	struct handle *created; /* empty; removed if the handler fails */
	struct wire_entry entry;
	uint32_t answer_size;
};

/* Reads a body that is exactly one struct. */
static bool take_body(struct command *command, void *body, size_t size)
{
	wire_get(&command->body, body, size);
	return wire_cursor_is_done(&command->body);
}

static int create_session(struct command *command)
{
	return session_create(command->link->owner, &command->created->session);
}

static int create_channel(struct command *command)
{
	const struct channel_address address = {command->target->number, command->created->number};
	struct handle *handle = command->created;
	struct wire_channel body;
	int result;

	if (!take_body(command, &body, sizeof(body)) || body.ring_count > RING_MAX_COUNT)
		return -EINVAL;
	lttng_ust_private_landmark_follow(body.landmark);
	result = ring_writer_create(body.ring_count, command->link->may_block, &handle->writer);
	if (result)
		return result;
	result =
		channel_create(command->target->session, address, handle->writer, &handle->channel);
	if (result)
		ring_writer_destroy(handle->writer);
	return result;
}

static int create_rule(struct command *command)
{
	struct link *link = command->link;
	struct wire_rule body;
	struct rule_match match;

	wire_get(&command->body, &body, sizeof(body));
	if (command->body.failed || (command->body.left && command->target->kind != HANDLE_MAP) ||
	    body.levels > WIRE_LEVELS_ONLY || body.syntax > WIRE_SYNTAX_COMMAND)
		return -EINVAL;
	body.pattern[sizeof(body.pattern) - 1] = '\0';
	match = (struct rule_match){body.pattern, body.syntax == WIRE_SYNTAX_COMMAND, body.levels,
				    body.loglevel};
	if (command->target->kind == HANDLE_MAP)
		return rule_create_counting(command->target->map, &match, command->body,
					    &command->created->rule);
	if (command->target->kind == HANDLE_CHANNEL)
		return rule_create(command->target->channel, &match, &command->created->rule);
	return rule_create_notifier(link->owner, &match, command->target->sink, body.token,
				    body.error_idx, &command->created->rule);
}

static int create_map(struct command *command)
{
	const struct channel_address address = {command->target->number, command->created->number};
	struct wire_map body;

	if (!take_body(command, &body, sizeof(body)))
		return -EINVAL;
	return map_create(command->target->session, address, body, &command->created->map);
}

static int create_group(struct command *command)
{
	return sink_create(&command->link->sinks, &command->created->sink);
}

static int create_list(struct command *command)
{
	struct listing listing;
	const int result = listing_init(&listing, command->header.flags & WIRE_LIST_FIELDS);

	lttng_ust_lock();
	command->created->listing = listing;
	lttng_ust_unlock();
	return result;
}

static int add_ring(struct command *command)
{
	struct ring_writer *writer = command->target->writer;
	const int result = command->passed_fd < 0 ? -EMFILE
						  : ring_writer_map(writer, command->header.value,
								    command->passed_fd);

	if (!result && settings.populates_buffers)
		ring_writer_populate(writer, command->header.value);
	return result;
}

static int add_context(struct command *command)
{
	struct wire_context body;
	struct context *context;
	int result;

	if (!take_body(command, &body, sizeof(body)))
		return -EINVAL;
	body.name[sizeof(body.name) - 1] = '\0';
	result = body.is_perf ? context_create_perf(body.name, body.perf_type, body.perf_config,
						    &context)
			      : context_create(body.name, &context);
	if (result)
		return result;
	result = channel_add_context(command->target->channel, context);
	if (result)
		context_destroy(context);
	return result;
}

static int add_exclusions(struct command *command)
{
	int result = 0;

	while (command->body.left && !result) {
		const char *pattern = wire_get_text(&command->body, LTTNG_UST_MAX_NAME_LENGTH);

		result = command->body.failed ? -EINVAL
					      : rule_add_exclusion(command->target->rule, pattern);
	}
	return result;
}

static int add_code(struct command *command)
{
	struct wire_bytecode head;
	struct bytecode *code;
	int result;

	wire_get(&command->body, &head, sizeof(head));
	if (command->body.failed || head.length != command->body.left ||
	    head.length > WIRE_MAX_CODE_BYTES)
		return -EINVAL;
	code = malloc(sizeof(*code) + head.length);
	if (!code)
		return -ENOMEM;
	*code = (struct bytecode){head.length, head.reloc_offset, head.seqnum,
				  command->header.flags & WIRE_TAKES_BLOBS};
	wire_get(&command->body, code->data, head.length);
	result = command->header.type == WIRE_ADD_FILTER
			 ? rule_add_filter(command->target->rule, code)
			 : rule_add_capture(command->target->rule, code);
	free(code);
	return result;
}

static int add_counter(struct command *command)
{
	if (command->target->kind == HANDLE_MAP)
		return map_add_cells(command->target->map, command->header.value,
				     command->passed_fd);
	return sink_set_counter(command->target->sink, command->passed_fd);
}

static int add_queue(struct command *command)
{
	return sink_set_queue(command->target->sink, command->passed_fd);
}

static int set_enabled(struct command *command)
{
	const struct handle *target = command->target;
	const bool enabled = command->header.value;

	if (target->kind == HANDLE_SESSION)
		return session_set_active(target->session, enabled);
	if (target->kind == HANDLE_CHANNEL)
		channel_set_enabled(target->channel, enabled);
	else
		rule_set_enabled(target->rule, enabled);
	return 0;
}

static int flush(struct command *command)
{
	const struct ring_writer *writer = command->target->writer;
	const struct clock_source *clock;

	if (!ring_writer_is_complete(writer))
		return -EINVAL;
	clock = lttng_ust_private_clock_of(ring_writer_clock(writer));
	if (clock)
		ring_writer_flush(writer, clock);
	return 0;
}

static int add_roster(struct command *command)
{
	const struct ring_writer *writer = command->target->writer;
	const struct clock_source *clock =
		ring_writer_is_complete(writer)
			? lttng_ust_private_clock_of(ring_writer_clock(writer))
			: NULL;

	return clock ? naming_join(command->link, command->passed_fd, clock, command->header.value)
		     : -EINVAL;
}

static int dump_state(struct command *command)
{
	session_request_statedump(command->target->session);
	return 0;
}

static int next_entry(struct command *command)
{
	if (!listing_next(&command->target->listing, &command->entry))
		return -ENOENT;
	command->answer_size = sizeof(command->entry);
	return 0;
}

static int release(struct command *command)
{
	handle_release(command->link, command->target);
	return 0;
}

static int wait_quiescent(struct command *command)
{
	owner_wait_quiescent(command->link->owner);
	return 0;
}

static int finish_registration(struct command *command)
{
	struct link *link = command->link;

	link->is_registered = true;
	link->wants_names = command->header.flags & WIRE_WANTS_NAMES;
	link->wants_problems = command->header.flags & WIRE_WANTS_PROBLEMS;
	link->serves_probes = command->header.flags & WIRE_SERVES_PROBES;
	/* A private daemon reads requests only once it has our reply. */
	if (link->is_private)
		return 0;
	owner_sync(link->owner);
	owner_take_over(link->owner);
	sinks_collect(&link->sinks);
	return 0;
}

#define ANY_HANDLE \
	(HANDLE_SESSION | HANDLE_CHANNEL | HANDLE_RULE | HANDLE_GROUP | HANDLE_LIST | HANDLE_MAP)

static const struct handler {
	int (*run)(struct command *command);
	unsigned int targets;     /* kinds of handle; 0 if the command takes none */
	enum handle_kind creates; /* or 0 */
	bool changes_recording;
} handlers[] = {
	[WIRE_CREATE_SESSION] = {create_session, 0, HANDLE_SESSION, false},
	[WIRE_CREATE_CHANNEL] = {create_channel, HANDLE_SESSION, HANDLE_CHANNEL, false},
	[WIRE_CREATE_RULE] = {create_rule, HANDLE_CHANNEL, HANDLE_RULE, false},
	[WIRE_CREATE_GROUP] = {create_group, 0, HANDLE_GROUP, false},
	[WIRE_CREATE_NOTIFIER] = {create_rule, HANDLE_GROUP, HANDLE_RULE, false},
	[WIRE_CREATE_LIST] = {create_list, 0, HANDLE_LIST, false},
	[WIRE_CREATE_MAP] = {create_map, HANDLE_SESSION, HANDLE_MAP, false},
	[WIRE_CREATE_MAP_RULE] = {create_rule, HANDLE_MAP, HANDLE_RULE, false},
	[WIRE_ADD_RING] = {add_ring, HANDLE_CHANNEL, 0, false},
	[WIRE_ADD_CONTEXT] = {add_context, HANDLE_CHANNEL, 0, false},
	[WIRE_ADD_EXCLUSIONS] = {add_exclusions, HANDLE_RULE, 0, true},
	[WIRE_ADD_FILTER] = {add_code, HANDLE_RULE, 0, true},
	[WIRE_ADD_CAPTURE] = {add_code, HANDLE_RULE, 0, true},
	[WIRE_ADD_COUNTER] = {add_counter, HANDLE_GROUP | HANDLE_MAP, 0, false},
	[WIRE_ADD_QUEUE] = {add_queue, HANDLE_GROUP, 0, false},
	[WIRE_ADD_ROSTER] = {add_roster, HANDLE_CHANNEL, 0, false},
	[WIRE_SET_ENABLED] = {set_enabled, HANDLE_SESSION | HANDLE_CHANNEL | HANDLE_RULE, 0, true},
	[WIRE_FLUSH] = {flush, HANDLE_CHANNEL, 0, false},
	[WIRE_DUMP_STATE] = {dump_state, HANDLE_SESSION, 0, true},
	[WIRE_NEXT_ENTRY] = {next_entry, HANDLE_LIST, 0, false},
	[WIRE_RELEASE] = {release, ANY_HANDLE, 0, true},
	[WIRE_WAIT_QUIESCENT] = {wait_quiescent, 0, 0, false},
	[WIRE_DONE] = {finish_registration, 0, 0, false},
	[WIRE_FINAL] = {finish_registration, 0, 0, false},
};

static int run(struct command *command)
{
	const uint16_t type = command->header.type;
	const struct handler *handler = type < ARRAY_SIZE(handlers) ? &handlers[type] : NULL;
	struct link *link = command->link;
	int result;

	if (!handler || !handler->run)
		return -ENOSYS;
	if (handler->targets) {
		command->target = handle_find(link, command->header.handle);
		if (!command->target || !(command->target->kind & handler->targets))
			return -EINVAL;
	}
	if (handler->creates) {
		result = handle_add(link, command->header.value, handler->creates, command->target,
				    &command->created);
		if (result)
			return result;
	}
	result = handler->run(command);
	if (result && command->created)
		handle_remove(link, command->created);
	/* The initial commands take effect together, at their end. */
	if (!result && handler->changes_recording && link->is_registered)
		owner_sync(link->owner);
	return result;
}

int link_serve(struct link *link, int timeout_ms)
{
	struct wire_exchange exchange = wire_exchange_on(link->command_fd, timeout_ms);
	struct wire_header reply = {.type = WIRE_REPLY};
	struct command command = {.link = link};
	struct buffer body = {0};
	const int result = wire_recv(&exchange, &command.header, &body, WIRE_MAX_COMMAND_BYTES,
				     &command.passed_fd);

	if (!result) {
		command.body = wire_cursor_over(&body);
		reply.value = run(&command);
		reply.size = command.answer_size;
	}
	wire_close(&command.passed_fd);
	buffer_fini(&body);
	if (result)
		return result;
	if (reply.value && command.header.type != WIRE_NEXT_ENTRY)
		lttng_ust_log_debug("command %u of the daemon failed: %s", command.header.type,
				    strerrordesc_np(-reply.value));
	exchange = wire_exchange_on(link->command_fd, timeout_ms);
	return wire_send(&exchange, reply, &command.entry, -1);
}
