/* Commands for rules and notifiers. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-ctl/abi/object.h"

_Static_assert((int)WIRE_LEVELS_ONLY == LTTNG_UST_ABI_LOGLEVEL_SINGLE,
	       "the kinds are numbered alike");

int object_prepare_rule(struct abi_match match, enum lttng_ust_abi_object_type type,
			struct wire_rule *rule, struct lttng_ust_abi_object_data **created)
{
	if (match.instrumentation != LTTNG_UST_ABI_TRACEPOINT ||
	    (uint32_t)match.loglevel_type > LTTNG_UST_ABI_LOGLEVEL_SINGLE)
		return -EINVAL;
	*rule = (struct wire_rule){.token = match.token,
				   .error_idx = match.error_idx,
				   .levels = match.loglevel_type,
				   .loglevel = match.loglevel};
	wire_copy_name(rule->pattern, match.pattern, sizeof(rule->pattern));
	*created = object_create(type);
	return *created ? 0 : -ENOMEM;
}

int lttng_ust_ctl_create_event(int sock, struct lttng_ust_abi_event *match,
			       struct lttng_ust_abi_object_data *channel,
			       struct lttng_ust_abi_object_data **object)
{
	struct lttng_ust_abi_object_data *created;
	struct wire_rule rule;

	if (!match || !channel || !object)
		return -EINVAL;
	return object_prepare_rule(generation.read_event(match), LTTNG_UST_ABI_OBJECT_TYPE_EVENT,
				   &rule, &created)
		       ?: object_settle(created, call_create_rule(sock, channel->handle, &rule),
					object);
}

int lttng_ust_ctl_create_event_notifier(int sock, struct lttng_ust_abi_event_notifier *match,
					struct lttng_ust_abi_object_data *group,
					struct lttng_ust_abi_object_data **object)
{
	struct lttng_ust_abi_object_data *created;
	struct relay_rule *relayed = NULL;
	struct wire_rule rule;
	int result;

	if (!match || !relay_of(group) || !object)
		return -EINVAL;
	result = object_prepare_rule(generation.read_notifier(match),
				     LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER, &rule, &created);
	if (result)
		return result;
	result = call_create_notifier(sock, group->handle, relay_of(group), &rule, &relayed);
	created->u.counter.data = relayed;
	return object_settle(created, result, object);
}

static size_t encode(const struct notification *notification, unsigned char bytes[PIPE_BUF])
{
	const struct lttng_ust_abi_event_notifier_notification head = {
		.token = notification->token, .capture_buf_size = notification->capture_size};

	_Static_assert(sizeof(head) + QUEUE_MAX_CAPTURE_BYTES <= PIPE_BUF, "it is one write");
	memcpy(mempcpy(bytes, &head, generation.notification_size), notification->captures,
	       notification->capture_size);
	return generation.notification_size + notification->capture_size;
}

int lttng_ust_ctl_create_event_notifier_group(int sock, int pipe_fd,
					      struct lttng_ust_abi_object_data **group)
{
	struct lttng_ust_abi_object_data *created;
	struct relay *relay;
	int result = group ? relay_create(pipe_fd, encode, &relay) : -EINVAL;

	if (result)
		return result;
	created = object_create(LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP);
	result = created ? object_settle(created, call_create_group(sock), group) : -ENOMEM;
	if (result)
		relay_destroy(relay);
	else
		(*group)->u.counter.data = relay;
	return result;
}

int lttng_ust_ctl_set_exclusion(int sock, struct lttng_ust_abi_event_exclusion *patterns,
				struct lttng_ust_abi_object_data *rule)
{
	struct buffer body = {0};

	if (!patterns || !rule)
		return -EINVAL;
	if (patterns->count > WIRE_MAX_EXCLUSIONS)
		return -E2BIG;
	for (size_t i = 0; i < patterns->count; i++) {
		char pattern[LTTNG_UST_ABI_SYM_NAME_LEN];

		wire_copy_name(pattern,
			       (const char *)patterns + generation.exclusion_size +
				       i * sizeof(pattern),
			       sizeof(pattern));
		wire_put_text(&body, pattern);
	}
	return call_add_exclusions(sock, rule->handle, &body);
}

int lttng_ust_ctl_set_filter(int sock, struct lttng_ust_abi_filter_bytecode *code,
			     struct lttng_ust_abi_object_data *rule)
{
	if (!code || !rule)
		return -EINVAL;
	return call_add_code(sock, WIRE_ADD_FILTER, 0, rule->handle,
			     (struct wire_bytecode){code->seqnum, code->len, code->reloc_offset},
			     (const unsigned char *)code + generation.bytecode_size);
}

int lttng_ust_ctl_set_capture(int sock, struct lttng_ust_abi_capture_bytecode *code,
			      struct lttng_ust_abi_object_data *rule)
{
	if (!code || !relay_rule_of(rule))
		return -EINVAL;
	/* Even if the application refuses it: the daemon's trigger has it all the same. */
	relay_add_capture(relay_rule_of(rule), generation.has_blobs);
	return call_add_code(sock, WIRE_ADD_CAPTURE, generation.has_blobs ? WIRE_TAKES_BLOBS : 0,
			     rule->handle,
			     (struct wire_bytecode){code->seqnum, code->len, code->reloc_offset},
			     (const unsigned char *)code + generation.bytecode_size);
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
