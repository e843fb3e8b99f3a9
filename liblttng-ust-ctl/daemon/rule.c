/* Commands for rules and notifiers. */
#include <errno.h>

#include "liblttng-ust-ctl/daemon/call.h"
#include "liblttng-ust-ctl/daemon/relay.h"

static int create_rule(int sock, enum wire_type type, const struct lttng_ust_abi_event *match,
		       uint64_t error_idx, const struct lttng_ust_abi_object_data *parent,
		       struct lttng_ust_abi_object_data **rule)
{
	struct wire_rule body = {.error_idx = error_idx};
	struct call call = {.header = {.type = type, .size = sizeof(body)}, .body = &body};

	if (!match || !parent || !rule || match->instrumentation != LTTNG_UST_ABI_TRACEPOINT)
		return -EINVAL;
	call.header.handle = parent->handle;
	body.token = match->token;
	body.loglevel_type = match->loglevel_type;
	body.loglevel = match->loglevel;
	wire_copy_name(body.pattern, match->name, sizeof(body.pattern));
	return call_create_object(sock, &call,
				  type == WIRE_CREATE_RULE
					  ? LTTNG_UST_ABI_OBJECT_TYPE_EVENT
					  : LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER,
				  rule);
}

int lttng_ust_ctl_create_event(int sock, struct lttng_ust_abi_event *match,
			       struct lttng_ust_abi_object_data *channel,
			       struct lttng_ust_abi_object_data **rule)
{
	return create_rule(sock, WIRE_CREATE_RULE, match, 0, channel, rule);
}

/* The queue costs a thread, so only a group with notifiers has one. */
static int share_queue(int sock, const struct lttng_ust_abi_object_data *group)
{
	int fd;
	const struct call call = {.header = {.type = WIRE_ADD_QUEUE, .handle = group->handle},
				  .passed_fd = &fd};
	int result = relay_start(relay_of(group), &fd);

	if (result || fd < 0)
		return result;
	result = call_run(sock, &call);
	wire_close(&fd);
	if (result)
		relay_cancel(relay_of(group));
	return result;
}

int lttng_ust_ctl_create_event_notifier(int sock, struct lttng_ust_abi_event_notifier *match,
					struct lttng_ust_abi_object_data *group,
					struct lttng_ust_abi_object_data **rule)
{
	struct relay_rule *relayed;
	int result;

	if (!match || !relay_of(group))
		return -EINVAL;
	result = share_queue(sock, group);
	if (result)
		return result;
	relayed = relay_add_rule(relay_of(group), match->event.token);
	if (!relayed)
		return -ENOMEM;
	result = create_rule(sock, WIRE_CREATE_NOTIFIER, &match->event, match->error_counter_index,
			     group, rule);
	if (result)
		relay_remove_rule(relayed, false);
	else
		(*rule)->u.counter.data = relayed;
	return result;
}

int lttng_ust_ctl_create_event_notifier_group(int sock, int pipe_fd,
					      struct lttng_ust_abi_object_data **group)
{
	struct call call = {.header.type = WIRE_CREATE_GROUP};
	struct relay *relay = NULL;
	int result = group ? relay_create(pipe_fd, &relay) : -EINVAL;

	if (!result)
		result = call_create_object(sock, &call,
					    LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP, group);
	if (result)
		relay_destroy(relay);
	else
		(*group)->u.counter.data = relay;
	return result;
}

/* Consumes the body. */
static int add_to_rule(int sock, enum wire_type type, int handle, struct wire_buffer *body)
{
	const struct call call = {.header = {.type = type, .handle = handle, .size = body->size},
				  .body = body->data};
	const int result = body->failed ? -ENOMEM : call_run(sock, &call);

	wire_buffer_fini(body);
	return result;
}

int lttng_ust_ctl_set_exclusion(int sock, struct lttng_ust_abi_event_exclusion *patterns,
				struct lttng_ust_abi_object_data *rule)
{
	struct wire_buffer body = {0};

	if (!patterns || !rule)
		return -EINVAL;
	if (patterns->count > WIRE_MAX_EXCLUSIONS)
		return -E2BIG;
	for (size_t i = 0; i < patterns->count; i++) {
		char pattern[LTTNG_UST_ABI_SYM_NAME_LEN];

		wire_copy_name(pattern, (const char *)(patterns + 1) + i * sizeof(pattern),
			       sizeof(pattern));
		wire_put_text(&body, pattern);
	}
	return add_to_rule(sock, WIRE_ADD_EXCLUSIONS, rule->handle, &body);
}

static int add_code(int sock, enum wire_type type, int handle, struct wire_bytecode head,
		    const char *code)
{
	struct wire_buffer body = {0};

	if (head.length > LTTNG_UST_ABI_FILTER_BYTECODE_MAX_LEN)
		return -E2BIG;
	wire_put(&body, &head, sizeof(head));
	wire_put(&body, code, head.length);
	return add_to_rule(sock, type, handle, &body);
}

int lttng_ust_ctl_set_filter(int sock, struct lttng_ust_abi_filter_bytecode *code,
			     struct lttng_ust_abi_object_data *rule)
{
	if (!code || !rule)
		return -EINVAL;
	return add_code(sock, WIRE_ADD_FILTER, rule->handle,
			(struct wire_bytecode){code->seqnum, code->len, code->reloc_offset},
			code->data);
}

int lttng_ust_ctl_set_capture(int sock, struct lttng_ust_abi_capture_bytecode *code,
			      struct lttng_ust_abi_object_data *rule)
{
	if (!code || !relay_rule_of(rule))
		return -EINVAL;
	/* Even if the application refuses it: the daemon's trigger has it all the same. */
	relay_add_capture(relay_rule_of(rule));
	return add_code(sock, WIRE_ADD_CAPTURE, rule->handle,
			(struct wire_bytecode){code->seqnum, code->len, code->reloc_offset},
			code->data);
}

int lttng_ust_ctl_enable(int sock, struct lttng_ust_abi_object_data *target)
{
	if (relay_rule_of(target))
		relay_enable_rule(relay_rule_of(target));
	return target ? call_plain(sock, WIRE_SET_ENABLED, target->handle, true) : -EINVAL;
}

int lttng_ust_ctl_disable(int sock, struct lttng_ust_abi_object_data *target)
{
	return target ? call_plain(sock, WIRE_SET_ENABLED, target->handle, false) : -EINVAL;
}
