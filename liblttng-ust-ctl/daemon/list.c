/* Listing an application's events and their fields. */
#include <errno.h>

#include <lttng/ust-error.h>

#include "liblttng-ust-ctl/daemon/call.h"
#include "liblttng-ust-ctl/daemon/peer.h"

static int open_list(int sock, uint16_t flags)
{
	struct call call = {.header = {.type = WIRE_CREATE_LIST, .flags = flags}};
	struct peer *peer = peer_of(sock);

	if (peer)
		peer->listed = 0;
	return call_create(sock, &call);
}

int lttng_ust_ctl_tracepoint_list(int sock)
{
	return open_list(sock, 0);
}

int lttng_ust_ctl_tracepoint_field_list(int sock)
{
	return open_list(sock, WIRE_LIST_FIELDS);
}

/* One application's error would fail the listing of all, so it only ends its own list. */
static int next_entry(int sock, int list, struct wire_entry *entry)
{
	const struct call call = {.header = {.type = WIRE_NEXT_ENTRY, .handle = list},
				  .answer = entry,
				  .answer_size = sizeof(*entry)};
	struct peer *peer = peer_of(sock);
	int result;

	if (!peer)
		return sock < 0 ? -EBADF : -ENOMEM;
	if (peer->listed == WIRE_MAX_LISTED)
		return -LTTNG_UST_ERR_NOENT;
	peer->listed++;
	result = call_run(sock, &call);
	return !result || result == -EPIPE ? result : -LTTNG_UST_ERR_NOENT;
}

/* `lttng list` prints names as they are. */
static void copy_printable(char *to, const char *from)
{
	wire_copy_name(to, from, LTTNG_UST_ABI_SYM_NAME_LEN);
	for (; *to; to++) {
		if ((unsigned char)*to < ' ' || *to == 0x7f)
			*to = '?';
	}
}

int lttng_ust_ctl_tracepoint_list_get(int sock, int list,
				      struct lttng_ust_abi_tracepoint_iter *entry)
{
	struct wire_entry next = {0};
	const int result = entry ? next_entry(sock, list, &next) : -EINVAL;

	if (result)
		return result;
	*entry = (struct lttng_ust_abi_tracepoint_iter){.loglevel = next.loglevel};
	copy_printable(entry->name, next.event);
	return 0;
}

int lttng_ust_ctl_tracepoint_field_list_get(int sock, int list,
					    struct lttng_ust_abi_field_iter *entry)
{
	struct wire_entry next = {0};
	const int result = entry ? next_entry(sock, list, &next) : -EINVAL;

	if (result)
		return result;
	*entry = (struct lttng_ust_abi_field_iter){.loglevel = next.loglevel,
						   .nowrite = next.field_is_hidden != 0};
	if ((uint32_t)next.field_type <= LTTNG_UST_ABI_FIELD_STRING)
		entry->type = next.field_type;
	copy_printable(entry->event_name, next.event);
	copy_printable(entry->field_name, next.field);
	return 0;
}
