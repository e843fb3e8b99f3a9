/* Listing an application's events and their fields. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/core/call.h"

_Static_assert((int)WIRE_FIELD_STRING == LTTNG_UST_ABI_FIELD_STRING,
	       "the types are numbered alike");

int lttng_ust_ctl_tracepoint_list(int sock)
{
	return call_create_list(sock, false);
}

int lttng_ust_ctl_tracepoint_field_list(int sock)
{
	return call_create_list(sock, true);
}

int lttng_ust_ctl_tracepoint_list_get(int sock, int list,
				      struct lttng_ust_abi_tracepoint_iter *entry)
{
	struct wire_entry next = {0};
	const int result = entry ? call_next_entry(sock, list, &next) : -EINVAL;

	if (result)
		return result;
	memset(entry, 0, generation.event_entry_size);
	entry->loglevel = next.loglevel;
	wire_copy_name(entry->name, next.event, LTTNG_UST_ABI_SYM_NAME_LEN);
	return 0;
}

int lttng_ust_ctl_tracepoint_field_list_get(int sock, int list,
					    struct lttng_ust_abi_field_iter *entry)
{
	struct wire_entry next = {0};
	const int result = entry ? call_next_entry(sock, list, &next) : -EINVAL;

	if (result)
		return result;
	memset(entry, 0, generation.field_entry_size);
	entry->loglevel = next.loglevel;
	entry->nowrite = next.field_is_hidden != 0;
	if ((uint32_t)next.field_type <= LTTNG_UST_ABI_FIELD_STRING)
		entry->type = next.field_type;
	wire_copy_name(entry->event_name, next.event, LTTNG_UST_ABI_SYM_NAME_LEN);
	wire_copy_name(entry->field_name, next.field, LTTNG_UST_ABI_SYM_NAME_LEN);
	return 0;
}
