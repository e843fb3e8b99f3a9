/* Commands for an application, its sessions, and its channels' contexts. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/schema/contexts.h"
#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/object.h"

static const enum context_id context_ids[] = {
	[LTTNG_UST_ABI_CONTEXT_VTID] = CONTEXT_VTID,
	[LTTNG_UST_ABI_CONTEXT_VPID] = CONTEXT_VPID,
	[LTTNG_UST_ABI_CONTEXT_PTHREAD_ID] = CONTEXT_PTHREAD_ID,
	[LTTNG_UST_ABI_CONTEXT_PROCNAME] = CONTEXT_PROCNAME,
	[LTTNG_UST_ABI_CONTEXT_IP] = CONTEXT_IP,
	[LTTNG_UST_ABI_CONTEXT_CPU_ID] = CONTEXT_CPU_ID,
	[LTTNG_UST_ABI_CONTEXT_CGROUP_NS] = CONTEXT_CGROUP_NS,
	[LTTNG_UST_ABI_CONTEXT_IPC_NS] = CONTEXT_IPC_NS,
	[LTTNG_UST_ABI_CONTEXT_MNT_NS] = CONTEXT_MNT_NS,
	[LTTNG_UST_ABI_CONTEXT_NET_NS] = CONTEXT_NET_NS,
	[LTTNG_UST_ABI_CONTEXT_PID_NS] = CONTEXT_PID_NS,
	[LTTNG_UST_ABI_CONTEXT_USER_NS] = CONTEXT_USER_NS,
	[LTTNG_UST_ABI_CONTEXT_UTS_NS] = CONTEXT_UTS_NS,
	[LTTNG_UST_ABI_CONTEXT_VUID] = CONTEXT_VUID,
	[LTTNG_UST_ABI_CONTEXT_VEUID] = CONTEXT_VEUID,
	[LTTNG_UST_ABI_CONTEXT_VSUID] = CONTEXT_VSUID,
	[LTTNG_UST_ABI_CONTEXT_VGID] = CONTEXT_VGID,
	[LTTNG_UST_ABI_CONTEXT_VEGID] = CONTEXT_VEGID,
	[LTTNG_UST_ABI_CONTEXT_VSGID] = CONTEXT_VSGID,
	[LTTNG_UST_ABI_CONTEXT_TIME_NS] = CONTEXT_TIME_NS,
};

int lttng_ust_ctl_tracer_version(int sock, struct lttng_ust_abi_tracer_version *version)
{
	if (sock < 0 || !version)
		return -EINVAL;
	*version = generation.version;
	return 0;
}

int lttng_ust_ctl_register_done(int sock)
{
	return call_plain(sock, WIRE_DONE, LTTNG_UST_ABI_ROOT_HANDLE, 0);
}

int lttng_ust_ctl_register_final(int sock, bool want_names)
{
	return call_final(sock, want_names ? WIRE_WANTS_NAMES : 0);
}

int lttng_ust_ctl_wait_quiescent(int sock)
{
	return call_plain(sock, WIRE_WAIT_QUIESCENT, LTTNG_UST_ABI_ROOT_HANDLE, 0);
}

int lttng_ust_ctl_create_session(int sock)
{
	const int handle = call_create_session(sock);

	return handle < 0 && sock >= 0 && generation.needs_every_session ? call_next_handle()
									 : handle;
}

int lttng_ust_ctl_start_session(int sock, int session)
{
	return call_plain(sock, WIRE_SET_ENABLED, session, true);
}

int lttng_ust_ctl_stop_session(int sock, int session)
{
	return call_plain(sock, WIRE_SET_ENABLED, session, false);
}

int lttng_ust_ctl_regenerate_statedump(int sock, int session)
{
	return call_plain(sock, WIRE_DUMP_STATE, session, 0);
}

int lttng_ust_ctl_release_handle(int sock, int handle)
{
	return sock < 0 || handle < 0 ? 0 : call_plain(sock, WIRE_RELEASE, handle, 0);
}

/* LTTng-UST 2.13 has nothing to calibrate either, and gives the same answer. */
int lttng_ust_ctl_calibrate(int sock, struct lttng_ust_abi_calibrate *unused)
{
	return sock < 0 || !unused ? -EINVAL : -ENOSYS;
}

/* Whether the kernel grants them is for each application to find out. */
int lttng_ust_ctl_has_perf_counters(void)
{
	return 1;
}

static int describe_context(const struct lttng_ust_context_attr *attr, struct wire_context *context)
{
	const size_t room = sizeof(context->name);

	if (attr->ctx == LTTNG_UST_ABI_CONTEXT_PERF_THREAD_COUNTER) {
		context->is_perf = true;
		context->perf_type = attr->u.perf_counter.type;
		context->perf_config = attr->u.perf_counter.config;
		wire_copy_name(context->name, attr->u.perf_counter.name, room);
	} else if (attr->ctx == LTTNG_UST_ABI_CONTEXT_APP_CONTEXT) {
		if (!attr->u.app_ctx.provider_name || !attr->u.app_ctx.ctx_name)
			return -EINVAL;
		if ((size_t)snprintf(context->name, room, CONTEXT_APP_PREFIX "%s:%s",
				     attr->u.app_ctx.provider_name,
				     attr->u.app_ctx.ctx_name) >= room)
			return -ENAMETOOLONG;
	} else if ((size_t)attr->ctx < ARRAY_SIZE(context_ids)) {
		wire_copy_name(context->name, context_fields[context_ids[attr->ctx]].name, room);
	} else {
		return -EINVAL;
	}
	return 0;
}

/* A context ends with its channel, so its object has no handle. */
int lttng_ust_ctl_add_context(int sock, struct lttng_ust_context_attr *attr,
			      struct lttng_ust_abi_object_data *channel,
			      struct lttng_ust_abi_object_data **context)
{
	struct wire_context body = {0};
	struct lttng_ust_abi_object_data *created;
	int result;

	if (!attr || !channel || !context)
		return -EINVAL;
	result = describe_context(attr, &body);
	if (result)
		return result;
	created = object_create(LTTNG_UST_ABI_OBJECT_TYPE_CONTEXT);
	result = created ? call_add_context(sock, channel->handle, &body) : -ENOMEM;
	if (result)
		free(created);
	else
		*context = created;
	return result;
}
