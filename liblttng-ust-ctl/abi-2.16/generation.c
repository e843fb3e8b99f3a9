/* LTTng-tools 2.15 and 2.16. Each starts only if this library claims its own minor version. */
#include "config.h"

#include <errno.h>

#include "liblttng-ust-ctl/abi-2.16/exports.h"
#include "liblttng-ust-ctl/core/call.h"

#define CHANNEL_OF_ONE_STREAM 2

struct notifier_2_16 {
	int32_t instrumentation, loglevel_type, loglevel;
	uint64_t token, error_idx;
	char name[LTTNG_UST_ABI_SYM_NAME_LEN];
} LTTNG_UST_PACKED;

struct channel_2_16 {
	struct lttng_ust_ctl_consumer_channel_attr common;
	uint32_t owner_id;
	int preallocates;
} LTTNG_UST_PACKED;

struct abi_match event_2_16_read(const struct event_2_16 *event)
{
	return (struct abi_match){event->name,     event->instrumentation, event->loglevel_type,
				  event->loglevel, event->token,           0};
}

static struct abi_match read_event(const struct lttng_ust_abi_event *event)
{
	return event_2_16_read((const struct event_2_16 *)event);
}

static struct abi_match read_notifier(const struct lttng_ust_abi_event_notifier *given)
{
	const struct notifier_2_16 *notifier = (const struct notifier_2_16 *)given;

	return (struct abi_match){notifier->name,          notifier->instrumentation,
				  notifier->loglevel_type, notifier->loglevel,
				  notifier->token,         notifier->error_idx};
}

static bool read_channel(const struct lttng_ust_ctl_consumer_channel_attr *attr,
			 struct channel_settings *settings)
{
	settings->is_metadata = attr->type == LTTNG_UST_ABI_CHAN_METADATA;
	settings->is_shared = (int)attr->type == CHANNEL_OF_ONE_STREAM;
	settings->preallocates = ((const struct channel_2_16 *)attr)->preallocates;
	settings->shows_memory = true;
	return settings->is_metadata || settings->is_shared ||
	       attr->type == LTTNG_UST_ABI_CHAN_PER_CPU;
}

const struct generation generation = {
	.version = {2, LTTNG_TOOLS_MINOR, 0},
	.protocol_major = 11,
	.has_blobs = LTTNG_TOOLS_MINOR >= 16,
	.has_maps = LTTNG_TOOLS_MINOR >= 16,
	.needs_utf8 = true,
	.needs_every_session = LTTNG_TOOLS_MINOR >= 16,
	.bytecode_size = 64,
	.exclusion_size = 32,
	.notification_size = 32,
	.event_entry_size = 320,
	.field_entry_size = 640,
	.read_event = read_event,
	.read_notifier = read_notifier,
	.read_channel = read_channel,
};

int lttng_ust_ctl_get_version(uint32_t *major, uint32_t *minor, uint32_t *patchlevel)
{
	if (!major || !minor || !patchlevel)
		return -EINVAL;
	*major = generation.version.major;
	*minor = generation.version.minor;
	*patchlevel = generation.version.patchlevel;
	return 0;
}

/* LTTng-tools' tests send it, to see that an application refuses it and goes on. */
int lttng_ust_ctl_unknown_command(int sock)
{
	int result;

	/* They send it before each call, and release objects of applications that are gone too. */
	if (sock < 0)
		return 0;
	result = call_plain(sock, (enum wire_type)0, LTTNG_UST_ABI_ROOT_HANDLE, 0);
	return result == -ENOSYS || result == -EPIPE ? 0 : result ?: -EPROTO;
}
