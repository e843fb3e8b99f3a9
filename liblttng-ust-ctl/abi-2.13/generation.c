/* LTTng-tools 2.13, whose layouts are those of the installed headers. */
#include "liblttng-ust-ctl/abi/generation.h"

static struct abi_match read_event(const struct lttng_ust_abi_event *event)
{
	return (struct abi_match){event->name,     event->instrumentation, event->loglevel_type,
				  event->loglevel, event->token,           0};
}

static struct abi_match read_notifier(const struct lttng_ust_abi_event_notifier *notifier)
{
	struct abi_match match = read_event(&notifier->event);

	match.error_idx = notifier->error_counter_index;
	return match;
}

static bool read_channel(const struct lttng_ust_ctl_consumer_channel_attr *attr,
			 struct channel_settings *settings)
{
	settings->is_metadata = attr->type == LTTNG_UST_ABI_CHAN_METADATA;
	return settings->is_metadata || attr->type == LTTNG_UST_ABI_CHAN_PER_CPU;
}

const struct generation generation = {
	.version = {2, 13, 5},
	.protocol_major = LTTNG_UST_ABI_MAJOR_VERSION,
	.escapes_labels = true,
	.bytecode_size = sizeof(struct lttng_ust_abi_filter_bytecode),
	.exclusion_size = sizeof(struct lttng_ust_abi_event_exclusion),
	.notification_size = sizeof(struct lttng_ust_abi_event_notifier_notification),
	.event_entry_size = sizeof(struct lttng_ust_abi_tracepoint_iter),
	.field_entry_size = sizeof(struct lttng_ust_abi_field_iter),
	.read_event = read_event,
	.read_notifier = read_notifier,
	.read_channel = read_channel,
};
