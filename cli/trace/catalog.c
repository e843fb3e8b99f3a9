#include "cli/trace/catalog.h"

#include <string.h>

#include <lttng/ust-ctl-metadata.h>

#include "cli/base/words.h"
#include "cli/trace/state.h"
#include "common/marker/uri.h"
#include "common/schema/bookkeeping.h"

static bool fits(const struct lttng_ust_schema_field *field, const struct shape *shape)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
		return shape_is_integer(shape);
	case LTTNG_UST_KIND_FLOAT:
		return shape->kind == SHAPE_DOUBLE;
	case LTTNG_UST_KIND_STRING:
		return shape->kind == SHAPE_STRING;
	default:
		return shape->kind == SHAPE_ARRAY && shape->length <= 16 &&
		       shape_is_integer(shape->children);
	}
}

/* Whoever wrote the trace chose the format and the fields, and may have made them disagree. */
static struct lttng_ust_ctl_marker_format *fitting_format(const struct event_type *type,
							  const char *uri)
{
	const struct lttng_ust_schema_field *fields;
	struct lttng_ust_ctl_marker_format *parsed;
	const char *reason;
	uint32_t count;
	bool fitting;

	if (lttng_ust_ctl_marker_format_from_uri(uri, &parsed, &reason))
		return NULL;
	fields = lttng_ust_ctl_marker_format_fields(parsed, &count);
	fitting = count == type->payload.child_count;
	for (uint32_t i = 0; i < count && fitting; i++)
		fitting = fits(&fields[i], &type->payload.children[i]);
	if (!fitting)
		lttng_ust_ctl_marker_format_destroy(parsed);
	return fitting ? parsed : NULL;
}

static enum switching switching_of(const struct event_type *type)
{
	if (!strcmp(type->name, SCHED_OFF_CPU) &&
	    shape_member(&type->payload, SCHED_PREEMPTED_FIELD) == 0 &&
	    shape_is_integer(type->payload.children))
		return SWITCHES_OFF;
	return strcmp(type->name, SCHED_ON_CPU) ? SWITCHES_NOT : SWITCHES_ON;
}

const struct event_type *catalog_add_type(struct catalog *catalog, struct event_type model,
					  const char *model_uri)
{
	struct event_type *type = must(malloc(sizeof(*type)));

	*type = model;
	type->idx = catalog->count;
	type->is_reserved = after_prefix(type->name, LTTNG_UST_CTL_METADATA_STATIC_PREFIX);
	type->format = fitting_format(type, model_uri);
	type->names_process = !strcmp(type->name, STATEDUMP_PREFIX "procname") &&
			      shape_member(&type->payload, "procname") == 0 &&
			      type->payload.children->kind == SHAPE_STRING;
	type->maps_object =
		event_is_bookkeeping(type->name) && shape_member(&type->payload, "baddr") >= 0;
	type->is_counter = model_uri && !strcmp(model_uri, MARKER_COUNTER_URI);
	type->switching = switching_of(type);
	type->context =
		type->own_context.child_count ? &type->own_context : &type->channel->context;
	if (type->channel->names && catalog->may_grow)
		names_load(type->channel->names, type->channel->folder);
	if (type->channel->names)
		type->pid_ns = names_pid_ns_of_event(type->channel->names, type->id);
	APPEND(catalog->types, catalog->count, type);
	return type;
}

static int context_member(const struct shape *context, const char *name, bool is_string)
{
	int idx = shape_member(context, name);

	if (idx < 0)
		return -1;
	if (is_string)
		return context->children[idx].kind == SHAPE_STRING ? idx : -1;
	return shape_is_integer(&context->children[idx]) ? idx : -1;
}

/* A recording has its processes to itself. The traces of a daemon share those of their host. */
static size_t find_realm(struct catalog *catalog, const struct channel_type *channel)
{
	struct text key = {0};
	size_t *idx;

	text_add(&key, channel->host ?: "");
	if (channel->is_recorded)
		text_add_bytes(&key, channel->uuid, sizeof(channel->uuid));
	catalog->realms.record_size = sizeof(*idx);
	idx = map_find(&catalog->realms, key.bytes, key.length);
	if (!idx) {
		idx = map_add(&catalog->realms, key.bytes, key.length);
		*idx = catalog->realms.count;
	}
	text_fini(&key);
	return *idx;
}

const struct channel_type *catalog_add_channel(struct catalog *catalog, struct channel_type model)
{
	struct channel_type *channel = must(malloc(sizeof(*channel)));

	*channel = model;
	channel->pid_idx = context_member(&channel->context, "vpid", false);
	channel->tid_idx = context_member(&channel->context, "vtid", false);
	if (channel->tid_idx < 0)
		channel->tid_idx = context_member(&channel->context, "pthread_id", false);
	channel->procname_idx = context_member(&channel->context, "procname", true);
	channel->pid_ns_idx = context_member(&channel->context, "pid_ns", false);
	channel->realm_idx = find_realm(catalog, channel);
	channel->extent = extent_find(channel);
	if (channel->starts_midway)
		channel->extent.from_ns = channel->clock.offset_ns;
	if (catalog->is_followed && catalog->may_grow)
		channel->extent.until_ns = INT64_MAX;
	if (channel->folder && channel->is_recorded && channel->clock.hertz) {
		channel->names = must(calloc(1, sizeof(*channel->names)));
		names_load(channel->names, channel->folder);
	}
	catalog->has_several_hosts |=
		catalog->channel_count &&
		strcmp(channel->host ?: "", catalog->channels[0]->host ?: "") != 0;
	APPEND(catalog->channels, catalog->channel_count, channel);
	return channel;
}

void catalog_reread_state(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->channel_count; i++) {
		if (catalog->channels[i]->folder)
			catalog->channels[i]->extent.state =
				trace_state_read(catalog->channels[i]->folder);
	}
}

bool catalog_lacks_events(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->channel_count; i++) {
		if (catalog->channels[i]->extent.state ||
		    catalog->channels[i]->extent.from_ns != INT64_MIN)
			return true;
	}
	return false;
}

char *program_of_command(const char *command)
{
	const size_t length = strcspn(command, " ");
	const char *slash = memrchr(command, '/', length);

	return must(slash ? strndup(slash + 1, command + length - slash - 1)
			  : strndup(command, length));
}

void catalog_fini(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++) {
		lttng_ust_ctl_marker_format_destroy(catalog->types[i]->format);
		shape_fini(&catalog->types[i]->payload);
		shape_fini(&catalog->types[i]->own_context);
		free(catalog->types[i]);
	}
	for (size_t i = 0; i < catalog->channel_count; i++) {
		shape_fini(&catalog->channels[i]->context);
		free(catalog->channels[i]->program);
		free(catalog->channels[i]->folder);
		free(catalog->channels[i]->host);
		words_fini(&catalog->channels[i]->other_folders);
		if (catalog->channels[i]->names)
			names_fini(catalog->channels[i]->names);
		free(catalog->channels[i]->names);
		free(catalog->channels[i]);
	}
	map_fini(&catalog->realms);
	free(catalog->types);
	free(catalog->channels);
}
