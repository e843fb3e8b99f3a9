/*
 * A graph for each trace, with a ctf.fs source and a sink of ours with a port for each stream. The
 * stock muxer is left out: it gives up on all streams when one is damaged. A live session has a
 * ctf.lttng-live source instead, whose one port brings all its streams in time order.
 */
#include "cli/trace/babeltrace.h"

#include <babeltrace2/babeltrace.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/map.h"
#include "cli/base/message.h"
#include "cli/trace/babeltrace-relay.h"
#include "cli/trace/babeltrace-shapes.h"
#include "cli/trace/discover.h"
#include "cli/trace/guard.h"
#include "cli/trace/headers.h"

/* CTF 2's new types of fields need version 1, under which CTF 1.8 reads as before. */
#define MESSAGE_PROTOCOL (READS_CTF_2 ? 1 : 0)
#define CTF_2_FIRST_BYTE 0x1e

/* Descriptors that streams must leave for everything else. */
#define SPARE_FILES 16

struct port {
	const bt_port_output *output;
	bt_self_component_port_input *input;
	bt_message_iterator *iterator; /* NULL once the stream has ended */
	bt_message_array_const messages;
	uint64_t count;
	uint64_t next_idx;
	const bt_message *current;
	const struct channel_type *channel;
	bool has_clock;
	bool has_told_end; /* of its damage */
	char *damage;
};

/* What an event class or a stream class has become. */
struct known {
	const struct event_type *type;
	const struct channel_type *channel;
	uint64_t type_count; /* of the channel's, in the catalog */
};

struct graph {
	struct source source;
	struct map known;     /* by the address of the class */
	struct words folders; /* the pieces of the trace */
	struct words copies;  /* temporary folders that stand for some of those */
	bool is_live;         /* its one "folder" is then an address */
	bt_graph *handle;
	struct port *ports;
	struct port *hungry; /* the one that the sink is to refill */
};

/* NULL, after a message, if there is none. The plugin is kept, since finding it is slow. */
static const bt_component_class_source *ctf_source_class(const char *name)
{
	static const bt_plugin *plugin;
	const bt_component_class_source *class = NULL;

	if (plugin || bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE,
				     &plugin) == BT_PLUGIN_FIND_STATUS_OK)
		class = bt_plugin_borrow_source_component_class_by_name_const(plugin, name);
	if (!class)
		cli_message_once("libbabeltrace2 has no CTF plugin; install babeltrace2");
	return class;
}

/* Releases the error, and gives its deepest cause without the addresses that follow. */
static char *cause_of(const bt_error *error)
{
	const char *text = "libbabeltrace2 gives no cause";
	char *cause;

	if (error && bt_error_get_cause_count(error))
		text = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0));
	/* Version 2.1 starts with the place: "At 704 bits: ". */
	if (after_prefix(text, "At ") && strstr(text, ": "))
		text = strstr(text, ": ") + 2;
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
	for (size_t i = 0; i < graph->source.stream_count; i++) {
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

	for (size_t i = 0; i < graph->source.stream_count; i++) {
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
		if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_AGAIN)
			end_port(port);
	}
	return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

/* The library's query leaves the metadata open, and it takes the lowest free descriptor. */
static bool ask(bt_query_executor *executor, const char *folder, const bt_value **answer)
{
	char *path = format("%s/metadata", folder);
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat metadata, left;
	const bool is_known = fd >= 0 && !fstat(fd, &metadata);
	bool is_answered;

	if (fd >= 0)
		close(fd);
	is_answered =
		bt_query_executor_query(executor, answer) == BT_QUERY_EXECUTOR_QUERY_STATUS_OK;
	if (is_known && !fstat(fd, &left) && left.st_dev == metadata.st_dev &&
	    left.st_ino == metadata.st_ino)
		close(fd);
	free(path);
	return is_answered;
}

/* Pieces of one trace, such as rotated chunks, share a group. NULL if the metadata is bad. */
static char *group_of(const char *folder)
{
	bt_value *parameters = must(bt_value_map_create());
	const bt_value *answer = NULL, *group = NULL;
	bt_query_executor *executor;
	char *name = NULL;

	bt_value_map_insert_string_entry(parameters, "input", folder);
	bt_value_map_insert_string_entry(parameters, "type", "directory");
	executor = must(bt_query_executor_create(
		bt_component_class_source_as_component_class_const(ctf_source_class("fs")),
		"babeltrace.support-info", parameters));
	if (!headers_show_torn_metadata(folder) && ask(executor, folder, &answer)) {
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

static bool is_ctf_2(const char *folder)
{
	char *path = format("%s/metadata", folder);
	FILE *metadata = fopen(path, "re");
	const bool is_json = metadata && getc(metadata) == CTF_2_FIRST_BYTE;

	if (metadata)
		fclose(metadata);
	free(path);
	return is_json;
}

static void report_refusal(const char *folder, const char *cause)
{
	char *group = group_of(folder);

	if (!READS_CTF_2 && is_ctf_2(folder))
		cli_message_once("the trace in %s is CTF 2, which needs a build of lttng-ust with "
				 "libbabeltrace2 2.1 or later. `lttng create "
				 "--trace-format=ctf-1.8` writes a trace that this build reads",
				 folder);
	else if (!group || strstr(cause, "etadata"))
		cli_message_once("%s/metadata is damaged or cut short, or is not CTF", folder);
	else
		cli_message_once(
			"the trace in %s is damaged: %s. If its recorder was cut short, run "
			"`lttng-ust recover %s`",
			folder, cause, folder);
	free(group);
}

/* Returns NULL, or why the library refuses the folders. */
static char *add_source(struct graph *graph, const struct words *folders)
{
	bt_value *parameters, *inputs = NULL;
	const bt_component_source *source;
	char *cause = NULL;

	for (size_t i = 0; i < folders->count; i++) {
		if (headers_show_torn_metadata(folders->items[i]))
			return must(strdup("its metadata is cut short"));
		if (headers_hold_endless_packet(folders->items[i]))
			return must(strdup("a packet has a size of 0"));
	}
	parameters = must(bt_value_map_create());
	bt_graph_put_ref(graph->handle);
	graph->handle = must(bt_graph_create(MESSAGE_PROTOCOL));
	bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
	for (size_t i = 0; i < folders->count; i++)
		bt_value_array_append_string_element(must(inputs), folders->items[i]);
	if (graph->is_live)
		bt_value_map_insert_string_entry(parameters, "session-not-found-action", "end");
	if (bt_graph_add_source_component(graph->handle,
					  ctf_source_class(graph->is_live ? "lttng-live" : "fs"),
					  "source", parameters, BT_LOGGING_LEVEL_NONE, &source))
		cause = take_cause();
	bt_value_put_ref(parameters);
	for (size_t i = 0; !cause && i < bt_component_source_get_output_port_count(source); i++)
		APPEND(graph->ports, graph->source.stream_count,
		       (struct port){.output =
					     bt_component_source_borrow_output_port_by_index_const(
						     source, i)});
	return cause;
}

/* The library takes every file in a folder for a stream, and refuses all if one is none. */
static bool add_source_without_strays(struct graph *graph)
{
	struct words folders = {0}, strays = {0};
	char *cause = NULL;

	for (size_t i = 0; i < graph->folders.count; i++) {
		char *copy = discover_copy_without_strays(graph->folders.items[i], &strays);

		if (copy)
			words_add(&graph->copies, copy);
		words_add(&folders, strdup(copy ?: graph->folders.items[i]));
	}
	if (graph->copies.count)
		cause = add_source(graph, &folders);
	for (size_t i = 0; graph->source.stream_count && i < strays.count; i++)
		cli_message_once("%s is no stream of the trace, and is left out", strays.items[i]);
	words_fini(&folders);
	words_fini(&strays);
	free(cause);
	return graph->source.stream_count;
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
	for (size_t i = 0; i < graph->source.stream_count && !failed; i++)
		failed = bt_graph_connect_ports(
			graph->handle, graph->ports[i].output,
			bt_component_sink_borrow_input_port_by_index_const(sink, i), NULL);
	if (failed || bt_graph_run_once(graph->handle)) {
		char *cause = take_cause();

		cli_message_once("cannot start to read %s: %s", graph->folders.items[0], cause);
		free(cause);
		return false;
	}
	return true;
}

/* NULL at the stream's end. A damaged stream ends early, and the others go on. */
static const bt_message *next_message(struct graph *graph, struct port *port)
{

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

static void add_type(struct graph *graph, const struct channel_type *channel,
		     const bt_field_class *common_context, const bt_event_class *class)
{
	const bt_field_class *context =
		bt_event_class_borrow_specific_context_field_class_const(class);
	struct known *known = map_add(&graph->known, &class, sizeof(class));
	struct event_type type = {.channel = channel,
				  .id = bt_event_class_get_id(class),
				  .name = bt_event_class_get_name(class) ?: "(unnamed)"};
	bt_event_class_log_level level;

	type.loglevel =
		bt_event_class_get_log_level(class, &level) == BT_PROPERTY_AVAILABILITY_AVAILABLE
			? (int)level
			: LTTNG_UST_DEFAULT_LOGLEVEL;
	babeltrace_shape(&type.payload, bt_event_class_borrow_payload_field_class_const(class));
	if (context)
		babeltrace_own_context(&type.own_context, common_context, context);
	known->type =
		catalog_add_type(graph->source.catalog, type, bt_event_class_get_emf_uri(class));
}

static void add_new_types(struct graph *graph, struct known *known, const bt_stream_class *class)
{
	while (known->type_count < bt_stream_class_get_event_class_count(class))
		add_type(graph, known->channel,
			 bt_stream_class_borrow_event_common_context_field_class_const(class),
			 bt_stream_class_borrow_event_class_by_index_const(class,
									   known->type_count++));
}

static void add_channel(struct graph *graph, const bt_trace *trace, const bt_stream_class *class)
{
	const bt_field_class *context =
		bt_stream_class_borrow_event_common_context_field_class_const(class);
	const bt_clock_class *clock = bt_stream_class_borrow_default_clock_class_const(class);
	struct known *known = map_add(&graph->known, &class, sizeof(class));
	struct channel_type model = {
		.folder = graph->is_live ? NULL : must(strdup(graph->folders.items[0])),
		.starts_midway = graph->is_live,
		.id = bt_stream_class_get_id(class)};

	/* The shapes borrow its names. */
	bt_stream_class_get_ref(class);
	babeltrace_describe_trace(&model, trace);
	for (size_t i = 1; i < graph->folders.count; i++)
		words_add(&model.other_folders, strdup(graph->folders.items[i]));
	if (clock && !bt_clock_class_cycles_to_ns_from_origin(clock, 0, &model.clock.offset_ns))
		model.clock.hertz = bt_clock_class_get_frequency(clock);
	bt_current_thread_clear_error();
	babeltrace_shape(&model.context, context);
	known->channel = catalog_add_channel(graph->source.catalog, model);
	add_new_types(graph, known, class);
}

/* Past its damage, a stream may lack anything. */
static enum source_step end_stream(struct port *port, struct record *record)
{
	if (!port->damage || !port->channel || port->has_told_end)
		return SOURCE_END;
	port->has_told_end = true;
	record->type = NULL;
	record->loss =
		(struct loss){.channel = port->channel, .of_packets = true, .end_ns = INT64_MAX};
	return SOURCE_RECORD;
}

/* Ends a stream whose messages make no sense. */
static enum source_step reject(struct port *port, const char *cause, struct record *record)
{
	bt_current_thread_clear_error();
	set_damage(port, must(strdup(cause)));
	end_port(port);
	return end_stream(port, record);
}

static enum source_step begin_stream(struct graph *graph, struct port *port)
{
	const bt_stream *stream = bt_message_stream_beginning_borrow_stream_const(port->current);
	const bt_trace *trace = bt_stream_borrow_trace_const(stream);
	const bt_stream_class *own = bt_stream_borrow_class_const(stream);
	const bt_trace_class *classes = bt_trace_borrow_class_const(trace);

	for (uint64_t i = 0; i < bt_trace_class_get_stream_class_count(classes); i++) {
		const bt_stream_class *class =
			bt_trace_class_borrow_stream_class_by_index_const(classes, i);

		if (!map_find(&graph->known, &class, sizeof(class)))
			add_channel(graph, trace, class);
	}
	port->channel = ((struct known *)map_find(&graph->known, &own, sizeof(own)))->channel;
	port->has_clock = bt_stream_class_borrow_default_clock_class_const(own);
	if (!port->has_clock)
		cli_message_once("%s has no clock, so all its events have the time 0",
				 graph->folders.items[0]);
	return SOURCE_NEW_TYPE;
}

static int64_t cpu_of(const bt_packet *packet)
{
	const bt_field *context = bt_packet_borrow_context_field_const(packet);
	const bt_field *cpu =
		context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id")
			: NULL;

	if (!cpu || bt_field_get_class_type(cpu) != BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)
		return ID_UNKNOWN;
	return (int64_t)bt_field_integer_unsigned_get_value(cpu);
}

/* NULL if the loss has no times. */
static const bt_clock_snapshot *loss_snapshot(const bt_message *message, bool at_end)
{
	const bt_stream_class *class;

	if (bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
		class = bt_stream_borrow_class_const(
			bt_message_discarded_events_borrow_stream_const(message));
		if (!bt_stream_class_discarded_events_have_default_clock_snapshots(class))
			return NULL;
		if (at_end)
			return bt_message_discarded_events_borrow_end_default_clock_snapshot_const(
				message);
		return bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(
			message);
	}
	class = bt_stream_borrow_class_const(
		bt_message_discarded_packets_borrow_stream_const(message));
	if (!bt_stream_class_discarded_packets_have_default_clock_snapshots(class))
		return NULL;
	if (at_end)
		return bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(
			message);
	return bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message);
}

static void read_loss(const bt_message *message, struct record *record)
{
	const bt_clock_snapshot *end = loss_snapshot(message, true);

	record->type = NULL;
	record->loss.of_packets = bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_PACKETS;
	if (!(record->loss.of_packets
		      ? bt_message_discarded_packets_get_count(message, &record->loss.count)
		      : bt_message_discarded_events_get_count(message, &record->loss.count)))
		record->loss.count = 0;
	if (!end || bt_clock_snapshot_get_ns_from_origin(end, &record->loss.end_ns)) {
		bt_current_thread_clear_error();
		record->loss.end_ns = record->time_ns;
	}
}

static void read_event(const struct graph *graph, const bt_message *message, struct record *record)
{
	const bt_event *event = bt_message_event_borrow_event_const(message);
	const bt_event_class *class = bt_event_borrow_class_const(event);
	const struct event_type *type =
		((const struct known *)map_find(&graph->known, &class, sizeof(class)))->type;

	record->type = type;
	record->payload = (struct value){
		&type->payload, (const struct field *)bt_event_borrow_payload_field_const(event)};
	record->context = (struct value){
		type->context,
		type->own_context.child_count
			? (const struct field *)event
			: (const struct field *)bt_event_borrow_common_context_field_const(event)};
}

static enum source_step read_record(const struct graph *graph, struct port *port, bool is_event,
				    struct record *record)
{
	const bt_clock_snapshot *time =
		!port->has_clock ? NULL
		: is_event ? bt_message_event_borrow_default_clock_snapshot_const(port->current)
			   : loss_snapshot(port->current, false);
	int64_t time_ns = record->time_ns;

	if (time && bt_clock_snapshot_get_ns_from_origin(time, &time_ns))
		return reject(port, "a time stamp is out of range", record);
	record->time_ns = time_ns;
	record->loss.channel = port->channel;
	if (is_event)
		read_event(graph, port->current, record);
	else
		read_loss(port->current, record);
	return SOURCE_RECORD;
}

/* In a live session, each message may be of another stream, or of a type that is new. */
static void find_stream(struct graph *graph, struct port *port, struct record *record)
{
	const bt_message *message = port->current;
	const bt_stream_class *class;
	const bt_stream *stream;
	struct known *known;

	record->cpu = ID_UNKNOWN;
	if (bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT) {
		const bt_event *event = bt_message_event_borrow_event_const(message);

		stream = bt_event_borrow_stream_const(event);
		record->cpu = cpu_of(bt_event_borrow_packet_const(event));
	} else if (bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
		stream = bt_message_discarded_events_borrow_stream_const(message);
	} else {
		stream = bt_message_discarded_packets_borrow_stream_const(message);
	}
	class = bt_stream_borrow_class_const(stream);
	known = map_find(&graph->known, &class, sizeof(class));
	port->channel = known->channel;
	add_new_types(graph, known, class);
}

static enum source_step next(struct source *source, size_t stream_idx, struct record *record)
{
	struct graph *graph = CONTAINER_OF(source, struct graph, source);
	struct port *port = &graph->ports[stream_idx];

	for (const bt_message *message; (message = next_message(graph, port));) {
		switch (bt_message_get_type(message)) {
		case BT_MESSAGE_TYPE_EVENT:
		case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
		case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
			if (graph->is_live)
				find_stream(graph, port, record);
			return read_record(graph, port,
					   bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT,
					   record);
		case BT_MESSAGE_TYPE_PACKET_BEGINNING:
			record->cpu =
				cpu_of(bt_message_packet_beginning_borrow_packet_const(message));
			break;
		case BT_MESSAGE_TYPE_STREAM_BEGINNING:
			return begin_stream(graph, port);
		default:
			break;
		}
	}
	return graph->is_live && port->iterator && !port->damage ? SOURCE_AGAIN
								 : end_stream(port, record);
}

static bool report_damage(const struct source *source)
{
	const struct graph *graph = CONTAINER_OF(source, const struct graph, source);
	bool whole = true;

	for (size_t i = 0; i < graph->source.stream_count; i++) {
		const struct port *port = &graph->ports[i];
		const char *name = bt_port_get_name(bt_port_output_as_port_const(port->output));
		const char *last_part = strrchr(name, '|');

		if (!port->damage)
			continue;
		if (graph->is_live)
			cli_message("the live session %s broke off: %s", graph->folders.items[0],
				    port->damage);
		else
			cli_message("%s is damaged, and its stream%s may be incomplete: %s",
				    graph->folders.items[0], last_part ? last_part + 1 : "",
				    port->damage);
		whole = false;
	}
	return whole;
}
static void close_source(struct source *source)
{
	struct graph *graph = CONTAINER_OF(source, struct graph, source);

	for (size_t i = 0; i < source->stream_count; i++) {
		end_port(&graph->ports[i]);
		free(graph->ports[i].damage);
	}
	for (size_t i = 0; i < graph->known.count; i++) {
		const bt_stream_class *class;

		memcpy(&class, map_key(&graph->known, graph->known.records[i]), sizeof(class));
		if (((const struct known *)graph->known.records[i])->channel)
			bt_stream_class_put_ref(class);
	}
	map_fini(&graph->known);
	bt_graph_put_ref(graph->handle);
	for (size_t i = 0; i < graph->copies.count; i++)
		discover_remove_copy(graph->copies.items[i]);
	words_fini(&graph->copies);
	words_fini(&graph->folders);
	free(graph->ports);
	free(graph);
}

static const struct source_ops ops = {
	.next = next, .report_damage = report_damage, .close = close_source};

struct opening {
	struct reader *reader;
	size_t stream_count;
	size_t unopened_count; /* of traces, for lack of descriptors */
	bool is_whole;
};

/* Each stream keeps its file open. */
static bool has_room(struct opening *opening, size_t stream_count)
{
	struct rlimit files;

	if (!getrlimit(RLIMIT_NOFILE, &files) &&
	    opening->stream_count + stream_count + SPARE_FILES > files.rlim_cur) {
		opening->unopened_count++;
		return false;
	}
	opening->stream_count += stream_count;
	return true;
}

static struct graph *create_graph(struct reader *reader, const struct words *folders)
{
	struct graph *graph = must(calloc(1, sizeof(*graph)));

	graph->source = (struct source){.ops = &ops, .catalog = reader_shared_catalog(reader)};
	graph->known.record_size = sizeof(struct known);
	for (size_t i = 0; i < folders->count; i++)
		words_add(&graph->folders, strdup(folders->items[i]));
	return graph;
}

/* One bad piece makes the library refuse them all, so they are then tried one by one. */
static void open_trace(struct opening *opening, const struct words *folders)
{
	struct graph *graph = create_graph(opening->reader, folders);
	char *cause;

	cause = add_source(graph, folders);
	if (cause && !add_source_without_strays(graph)) {
		for (size_t i = 0; folders->count > 1 && i < folders->count; i++)
			open_trace(opening, &(struct words){&folders->items[i], 1});
		if (folders->count == 1)
			report_refusal(folders->items[0], cause);
		opening->is_whole &= folders->count > 1;
		close_source(&graph->source);
	} else if (has_room(opening, graph->source.stream_count) &&
		   (!graph->source.stream_count || add_sink(graph))) {
		reader_add_source(opening->reader, &graph->source);
	} else {
		opening->is_whole = false;
		close_source(&graph->source);
	}
	free(cause);
}

bool babeltrace_add_sources(struct reader *reader, const struct words *folders)
{
	struct opening opening = {.reader = reader, .is_whole = true};
	struct map traces = {.record_size = sizeof(struct words)};

	guard_install();
	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	if (!ctf_source_class("fs"))
		return false;
	guard_is_armed = true;
	for (size_t i = 0; i < folders->count; i++) {
		char *group = folders->count > 1 ? group_of(folders->items[i]) : NULL;
		const char *key = group ?: folders->items[i];

		words_add(map_find(&traces, key, strlen(key)) ?: map_add(&traces, key, strlen(key)),
			  strdup(folders->items[i]));
		free(group);
	}
	for (size_t i = 0; i < traces.count; i++) {
		open_trace(&opening, traces.records[i]);
		words_fini(traces.records[i]);
	}
	guard_is_armed = false;
	map_fini(&traces);
	if (opening.unopened_count)
		cli_message_once(
			"%zu of the traces are left out, since their streams need more open "
			"files than are allowed; raise `ulimit -n`",
			opening.unopened_count);
	return opening.is_whole;
}

bool babeltrace_add_live_source(struct reader *reader, const char *address)
{
	const bt_component_class_source *class;
	struct graph *graph;
	char *url, *cause;
	bool is_open;

	guard_install();
	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	class = ctf_source_class("lttng-live");
	url = class ? relay_find_session(class, address) : NULL;
	if (!url)
		return false;
	graph = create_graph(reader, &(struct words){&url, 1});
	graph->is_live = graph->source.catalog->may_grow = true;
	cause = add_source(graph, &graph->folders);
	if (cause)
		cli_message("cannot join the live session %s: %s", url, cause);
	is_open = !cause && add_sink(graph);
	if (is_open)
		reader_add_source(reader, &graph->source);
	else
		close_source(&graph->source);
	free(cause);
	free(url);
	return is_open;
}
