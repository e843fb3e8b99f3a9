/*
 * One ctf.fs source for each trace, and a sink of ours with a port for each stream. The stock muxer
 * is left out: it gives up on all streams when one is damaged.
 */
#include "cli/read/graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/message.h"
#include "cli/read/guard.h"

struct port {
	const bt_port_output *output;
	bt_self_component_port_input *input;
	bt_message_iterator *iterator; /* NULL once the stream has ended */
	bt_message_array_const messages;
	uint64_t count;
	uint64_t next_idx;
	const bt_message *current;
	char *damage;
};

struct graph {
	const char *path;
	const bt_plugin *plugin;
	const bt_component_class_source *source_class;
	bt_graph *handle;
	struct port *ports;
	size_t port_count;
	struct port *hungry; /* the one that the sink is to refill */
};

/* Releases the error, and gives its deepest cause without the addresses that follow. */
static char *cause_of(const bt_error *error)
{
	const char *text = "libbabeltrace2 gives no cause";
	char *cause;

	if (error && bt_error_get_cause_count(error))
		text = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0));
	cause = format("%.*s", (int)strcspn(text, ":.\n"), text);
	if (error)
		bt_error_release(error);
	return cause;
}

static char *take_cause(void)
{
	return cause_of(bt_current_thread_take_error());
}

static void set_damage(struct port *port, char *cause)
{
	if (port->damage)
		free(cause);
	else
		port->damage = cause;
}

static bt_component_class_initialize_method_status
sink_initialize(bt_self_component_sink *sink, bt_self_component_sink_configuration *configuration,
		const bt_value *parameters, void *data)
{
	struct graph *graph = data;

	(void)configuration;
	(void)parameters;
	bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), graph);
	for (size_t i = 0; i < graph->port_count; i++) {
		char name[24];

		snprintf(name, sizeof(name), "%zu", i);
		if (bt_self_component_sink_add_input_port(sink, name, NULL, &graph->ports[i].input))
			return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_MEMORY_ERROR;
	}
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static struct graph *graph_of(bt_self_component_sink *sink)
{
	return bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));
}

static bt_component_class_sink_graph_is_configured_method_status
sink_start(bt_self_component_sink *sink)
{
	struct graph *graph = graph_of(sink);

	for (size_t i = 0; i < graph->port_count; i++) {
		struct port *port = &graph->ports[i];

		if (bt_message_iterator_create_from_sink_component(sink, port->input,
								   &port->iterator)) {
			port->iterator = NULL;
			port->damage = take_cause();
		}
	}
	return BT_COMPONENT_CLASS_SINK_GRAPH_IS_CONFIGURED_METHOD_STATUS_OK;
}

static void end_port(struct port *port)
{
	BT_MESSAGE_PUT_REF_AND_RESET(port->current);
	while (port->next_idx < port->count)
		bt_message_put_ref(port->messages[port->next_idx++]);
	BT_MESSAGE_ITERATOR_PUT_REF_AND_RESET(port->iterator);
}

static bt_component_class_sink_consume_method_status sink_consume(bt_self_component_sink *sink)
{
	struct port *port = graph_of(sink)->hungry;
	bt_message_iterator_next_status status;
	const bt_error *error;

	if (!port)
		return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
	port->next_idx = 0;
	status = bt_message_iterator_next(port->iterator, &port->messages, &port->count);
	/* The decoder sometimes leaves an error behind while it reports success. */
	error = bt_current_thread_take_error();
	if (error || status < 0)
		set_damage(port, cause_of(error));
	if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
		port->count = 0;
		end_port(port);
	}
	return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

/* Pieces of one trace, such as rotated chunks, share a group. NULL if the metadata is bad. */
static char *group_of(const struct graph *graph, const char *folder)
{
	bt_value *parameters = must(bt_value_map_create());
	const bt_value *answer = NULL, *group = NULL;
	bt_query_executor *executor;
	char *name = NULL;

	bt_value_map_insert_string_entry(parameters, "input", folder);
	bt_value_map_insert_string_entry(parameters, "type", "directory");
	executor = must(bt_query_executor_create(
		bt_component_class_source_as_component_class_const(graph->source_class),
		"babeltrace.support-info", parameters));
	if (bt_query_executor_query(executor, &answer) == BT_QUERY_EXECUTOR_QUERY_STATUS_OK) {
		if (bt_value_is_map(answer))
			group = bt_value_map_borrow_entry_value_const(answer, "group");
		name = must(strdup(group ? bt_value_string_get(group) : folder));
		bt_value_put_ref(answer);
	}
	bt_current_thread_clear_error();
	bt_query_executor_put_ref(executor);
	bt_value_put_ref(parameters);
	return name;
}

static void report_refusal(const struct graph *graph, const char *folder)
{
	char *cause = take_cause();
	char *group = group_of(graph, folder);

	if (!group || strstr(cause, "etadata"))
		cli_message("%s/metadata is damaged or cut short, or is not CTF 1.8", folder);
	else
		cli_message("the trace in %s is damaged: %s. If its recorder was cut short, run "
			    "`lttng-ust recover %s`",
			    folder, cause, graph->path);
	free(group);
	free(cause);
}

static bool add_source(struct graph *graph, const bt_value *parameters, const char *folder)
{
	const bt_component_source *source;
	size_t count;

	if (bt_graph_add_source_component(graph->handle, graph->source_class, folder, parameters,
					  BT_LOGGING_LEVEL_NONE, &source)) {
		report_refusal(graph, folder);
		return false;
	}
	count = bt_component_source_get_output_port_count(source);
	graph->ports = must(
		reallocarray(graph->ports, graph->port_count + count + 1, sizeof(*graph->ports)));
	for (size_t i = 0; i < count; i++)
		graph->ports[graph->port_count++] = (struct port){
			.output = bt_component_source_borrow_output_port_by_index_const(source, i)};
	return true;
}

static bool add_sources(struct graph *graph, const struct words *folders)
{
	struct words groups = {0};
	bool added = true;

	for (size_t i = 0; i < folders->count; i++) {
		char *group = folders->count > 1 ? group_of(graph, folders->items[i]) : NULL;

		words_add(&groups, group ? group : must(strdup(folders->items[i])));
	}
	for (size_t i = 0; i < groups.count && added; i++) {
		bt_value *parameters, *inputs;

		if (words_have(&(struct words){groups.items, i}, groups.items[i]))
			continue;
		parameters = must(bt_value_map_create());
		added = !bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
		for (size_t j = i; j < groups.count && added; j++) {
			if (!strcmp(groups.items[i], groups.items[j]))
				bt_value_array_append_string_element(inputs, folders->items[j]);
		}
		added = added && add_source(graph, parameters, folders->items[i]);
		bt_value_put_ref(parameters);
	}
	words_fini(&groups);
	return added;
}

static bool add_sink(struct graph *graph)
{
	bt_component_class_sink *class = must(bt_component_class_sink_create("pull", sink_consume));
	const bt_component_sink *sink;
	bool failed;

	bt_component_class_sink_set_initialize_method(class, sink_initialize);
	bt_component_class_sink_set_graph_is_configured_method(class, sink_start);
	failed = bt_graph_add_sink_component_with_initialize_method_data(
		graph->handle, class, "", NULL, graph, BT_LOGGING_LEVEL_NONE, &sink);
	bt_component_class_sink_put_ref(class);
	for (size_t i = 0; i < graph->port_count && !failed; i++)
		failed = bt_graph_connect_ports(
			graph->handle, graph->ports[i].output,
			bt_component_sink_borrow_input_port_by_index_const(sink, i), NULL);
	if (failed || bt_graph_run_once(graph->handle)) {
		char *cause = take_cause();

		cli_message("cannot start to read %s: %s", graph->path, cause);
		free(cause);
		return false;
	}
	return true;
}

struct graph *graph_open(const char *path, const struct words *folders)
{
	struct graph *graph = must(calloc(1, sizeof(*graph)));
	bool opened = false;

	guard_install();
	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	graph->path = path;
	graph->handle = must(bt_graph_create(0));
	if (bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &graph->plugin) ==
	    BT_PLUGIN_FIND_STATUS_OK)
		graph->source_class =
			bt_plugin_borrow_source_component_class_by_name_const(graph->plugin, "fs");
	guard_is_armed = true;
	if (!graph->source_class)
		cli_message("libbabeltrace2 has no CTF plugin; install babeltrace2");
	else
		opened = add_sources(graph, folders) && (!graph->port_count || add_sink(graph));
	guard_is_armed = false;
	if (!opened)
		graph_close(graph);
	return opened ? graph : NULL;
}

void graph_close(struct graph *graph)
{
	for (size_t i = 0; i < graph->port_count; i++) {
		end_port(&graph->ports[i]);
		free(graph->ports[i].damage);
	}
	bt_graph_put_ref(graph->handle);
	bt_plugin_put_ref(graph->plugin);
	free(graph->ports);
	free(graph);
}

size_t graph_stream_count(const struct graph *graph)
{
	return graph->port_count;
}

const bt_message *graph_next(struct graph *graph, size_t stream_idx)
{
	struct port *port = &graph->ports[stream_idx];

	BT_MESSAGE_PUT_REF_AND_RESET(port->current);
	if (port->next_idx == port->count && port->iterator) {
		graph->hungry = port;
		guard_is_armed = true;
		if (bt_graph_run_once(graph->handle))
			set_damage(port, take_cause());
		guard_is_armed = false;
	}
	if (port->next_idx < port->count)
		port->current = port->messages[port->next_idx++];
	return port->current;
}

void graph_reject(struct graph *graph, size_t stream_idx, const char *cause)
{
	bt_current_thread_clear_error();
	set_damage(&graph->ports[stream_idx], must(strdup(cause)));
	end_port(&graph->ports[stream_idx]);
}

bool graph_report_damage(const struct graph *graph)
{
	bool whole = true;

	for (size_t i = 0; i < graph->port_count; i++) {
		const struct port *port = &graph->ports[i];
		const char *name = bt_port_get_name(bt_port_output_as_port_const(port->output));
		const char *last_part = strrchr(name, '|');

		if (!port->damage)
			continue;
		cli_message("%s is damaged, and its stream%s may be incomplete: %s", graph->path,
			    last_part ? last_part + 1 : "", port->damage);
		whole = false;
	}
	return whole;
}
