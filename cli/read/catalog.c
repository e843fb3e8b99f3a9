#include "cli/read/catalog.h"

#include <string.h>

#include <lttng/ust-ctl-metadata.h>

#include "cli/util.h"

static uint64_t hash_address(const void *address)
{
	return (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static void insert(struct table *table, struct table_node *node, const void *key)
{
	must(table_add(table, node, hash_address(key)) ? NULL : node);
}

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
static struct lttng_ust_ctl_marker_format *fitting_format(const struct event_type *type)
{
	const struct lttng_ust_schema_field *fields;
	struct lttng_ust_ctl_marker_format *parsed;
	const char *reason;
	uint32_t count;
	bool fitting;

	if (lttng_ust_ctl_marker_format_from_uri(bt_event_class_get_emf_uri(type->class), &parsed,
						 &reason))
		return NULL;
	fields = lttng_ust_ctl_marker_format_fields(parsed, &count);
	fitting = count == type->payload.child_count;
	for (uint32_t i = 0; i < count && fitting; i++)
		fitting = fits(&fields[i], &type->payload.children[i]);
	if (!fitting)
		lttng_ust_ctl_marker_format_destroy(parsed);
	return fitting ? parsed : NULL;
}

static void add_type(struct catalog *catalog, const struct channel_type *channel,
		     const bt_event_class *class)
{
	struct event_type *type = must(calloc(1, sizeof(*type)));
	const char *name = bt_event_class_get_name(class);
	int procname_idx;

	type->class = class;
	type->channel = channel;
	type->idx = catalog->count;
	type->id = bt_event_class_get_id(class);
	type->name = name ? name : "(unnamed)";
	shape_init(&type->payload, bt_event_class_borrow_payload_field_class_const(class));
	type->is_reserved = after_prefix(type->name, LTTNG_UST_CTL_METADATA_STATIC_PREFIX);
	type->format = fitting_format(type);
	procname_idx = shape_member(&type->payload, "procname");
	type->names_process = !strcmp(type->name, "lttng_ust_statedump:procname") &&
			      procname_idx == 0 && type->payload.children->kind == SHAPE_STRING;
	catalog->types[catalog->count++] = type;
	insert(&catalog->by_class, &type->node, class);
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

/* The last part of the command's first word. */
static char *program_of(const bt_trace *trace)
{
	const bt_value *name =
		bt_trace_borrow_environment_entry_value_by_name_const(trace, "procname");
	const char *command, *slash;
	size_t length;

	if (name && bt_value_is_string(name))
		return must(strdup(bt_value_string_get(name)));
	name = bt_trace_borrow_environment_entry_value_by_name_const(trace, "command");
	if (!name || !bt_value_is_string(name))
		return NULL;
	command = bt_value_string_get(name);
	length = strcspn(command, " ");
	slash = memrchr(command, '/', length);
	return must(slash ? strndup(slash + 1, command + length - slash - 1)
			  : strndup(command, length));
}

static void add_channel(struct catalog *catalog, const bt_trace *trace,
			const bt_stream_class *class)
{
	const bt_value *pid = bt_trace_borrow_environment_entry_value_by_name_const(trace, "vpid");
	struct channel_type *channel = must(calloc(1, sizeof(*channel)));
	uint64_t count = bt_stream_class_get_event_class_count(class);

	bt_stream_class_get_ref(class);
	channel->class = class;
	shape_init(&channel->context,
		   bt_stream_class_borrow_event_common_context_field_class_const(class));
	channel->pid_idx = context_member(&channel->context, "vpid", false);
	channel->tid_idx = context_member(&channel->context, "vtid", false);
	if (channel->tid_idx < 0)
		channel->tid_idx = context_member(&channel->context, "pthread_id", false);
	channel->procname_idx = context_member(&channel->context, "procname", true);
	channel->pid =
		pid && bt_value_is_signed_integer(pid) ? bt_value_integer_signed_get(pid) : -1;
	channel->program = program_of(trace);
	insert(&catalog->channels, &channel->node, class);
	catalog->types = must(
		reallocarray(catalog->types, catalog->count + count + 1, sizeof(*catalog->types)));
	for (uint64_t i = 0; i < count; i++)
		add_type(catalog, channel,
			 bt_stream_class_borrow_event_class_by_index_const(class, i));
}

static bool has_channel(const struct catalog *catalog, const bt_stream_class *class)
{
	const struct table_node *node = table_chain(&catalog->channels, hash_address(class));

	while (node && CONTAINER_OF(node, struct channel_type, node)->class != class)
		node = node->next;
	return node;
}

void catalog_add_trace(struct catalog *catalog, const bt_trace *trace)
{
	const bt_trace_class *trace_class = bt_trace_borrow_class_const(trace);

	for (uint64_t i = 0; i < bt_trace_class_get_stream_class_count(trace_class); i++) {
		const bt_stream_class *class =
			bt_trace_class_borrow_stream_class_by_index_const(trace_class, i);

		if (!has_channel(catalog, class))
			add_channel(catalog, trace, class);
	}
}

const struct event_type *catalog_find(const struct catalog *catalog, const bt_event_class *class)
{
	for (const struct table_node *node = table_chain(&catalog->by_class, hash_address(class));
	     node; node = node->next) {
		const struct event_type *type = CONTAINER_OF(node, struct event_type, node);

		if (type->class == class)
			return type;
	}
	return NULL;
}

static void release_type(struct table_node *node)
{
	struct event_type *type = CONTAINER_OF(node, struct event_type, node);

	lttng_ust_ctl_marker_format_destroy(type->format);
	shape_fini(&type->payload);
	free(type);
}

static void release_channel(struct table_node *node)
{
	struct channel_type *channel = CONTAINER_OF(node, struct channel_type, node);

	shape_fini(&channel->context);
	bt_stream_class_put_ref(channel->class);
	free(channel->program);
	free(channel);
}

void catalog_fini(struct catalog *catalog)
{
	table_clear(&catalog->by_class, release_type);
	table_clear(&catalog->channels, release_channel);
	free(catalog->types);
}
