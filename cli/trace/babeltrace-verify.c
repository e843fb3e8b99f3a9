#include "cli/trace/babeltrace-verify.h"

#include <babeltrace2/babeltrace.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/trace/guard.h"
#include "cli/trace/headers.h"

struct stream_check {
	struct verdict *verdict;
	int64_t time_ns;
};

/* NULL if the message has none. */
static const bt_clock_snapshot *time_of(const bt_message *message)
{
	const bt_stream_class *class;

	switch (bt_message_get_type(message)) {
	case BT_MESSAGE_TYPE_EVENT:
		return bt_message_event_borrow_stream_class_default_clock_class_const(message)
			       ? bt_message_event_borrow_default_clock_snapshot_const(message)
			       : NULL;
	case BT_MESSAGE_TYPE_PACKET_BEGINNING:
		class = bt_stream_borrow_class_const(bt_packet_borrow_stream_const(
			bt_message_packet_beginning_borrow_packet_const(message)));
		return bt_stream_class_packets_have_beginning_default_clock_snapshot(class)
			       ? bt_message_packet_beginning_borrow_default_clock_snapshot_const(
					 message)
			       : NULL;
	case BT_MESSAGE_TYPE_PACKET_END:
		class = bt_stream_borrow_class_const(bt_packet_borrow_stream_const(
			bt_message_packet_end_borrow_packet_const(message)));
		return bt_stream_class_packets_have_end_default_clock_snapshot(class)
			       ? bt_message_packet_end_borrow_default_clock_snapshot_const(message)
			       : NULL;
	default:
		return NULL;
	}
}

/* Readers merge streams by time, and refuse one that runs backwards. */
static bool is_in_order(struct stream_check *check, const bt_message *message)
{
	const bt_clock_snapshot *time = time_of(message);
	int64_t time_ns = check->time_ns;

	if (time &&
	    (bt_clock_snapshot_get_ns_from_origin(time, &time_ns) || time_ns < check->time_ns))
		return false;
	check->time_ns = time_ns;
	if (bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT) {
		check->verdict->event_count++;
		check->verdict->last_time = time ? bt_clock_snapshot_get_value(time) : 0;
	}
	return true;
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator,
								  void *check)
{
	bt_message_array_const messages;
	uint64_t count;
	const bt_message_iterator_next_status status =
		bt_message_iterator_next(iterator, &messages, &count);

	if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
		return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
	if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
		_exit(0);
	for (uint64_t i = 0; i < count; i++) {
		if (!is_in_order(check, messages[i]))
			_exit(0);
		bt_message_put_ref(messages[i]);
	}
	return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

static bool add_sink(bt_graph *graph, const bt_component_source *source, uint64_t idx,
		     struct stream_check *check)
{
	const bt_component_sink *sink;
	char name[32];

	snprintf(name, sizeof(name), "sink%zu", (size_t)idx);
	return !bt_graph_add_simple_sink_component(graph, name, NULL, consume, NULL, check,
						   &sink) &&
	       !bt_graph_connect_ports(
		       graph, bt_component_source_borrow_output_port_by_index_const(source, idx),
		       bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL);
}

/* CTF 2 needs a later protocol between components than CTF 1.8 does. */
static bt_graph *create_graph(const bt_component_class_source *class, const bt_value *parameters)
{
	bt_component_descriptor_set *set = must(bt_component_descriptor_set_create());
	uint64_t version;

	if (bt_component_descriptor_set_add_descriptor(
		    set, bt_component_class_source_as_component_class_const(class), parameters) ||
	    bt_get_greatest_operative_mip_version(set, BT_LOGGING_LEVEL_NONE, &version))
		return NULL;
	return bt_graph_create(version);
}

/* It frees nothing, since its process ends. */
static bool decode(const bt_component_class_source *class, const char *folder,
		   struct verdict *verdict)
{
	bt_value *parameters = must(bt_value_map_create()), *inputs;
	const bt_component_source *source;
	struct stream_check *checks;
	bt_graph *graph;
	uint64_t count;

	if (bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs) ||
	    bt_value_array_append_string_element(inputs, folder))
		return false;
	graph = create_graph(class, parameters);
	if (!graph || bt_graph_add_source_component(graph, class, "source", parameters,
						    BT_LOGGING_LEVEL_NONE, &source))
		return false;
	count = bt_component_source_get_output_port_count(source);
	checks = must(calloc(count + 1, sizeof(*checks)));
	for (uint64_t i = 0; i < count; i++) {
		checks[i] = (struct stream_check){verdict, INT64_MIN};
		if (!add_sink(graph, source, i, &checks[i]))
			_exit(0);
	}
	verdict->opens = !count || bt_graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
	_exit(0);
}

static const bt_component_class_source *find_source_class(void)
{
	static const bt_plugin *plugin;

	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	if (!plugin &&
	    bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin)) {
		cli_message("libbabeltrace2 has no CTF plugin; install babeltrace2");
		return NULL;
	}
	return bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
}

bool verify_trace(const char *folder, struct verdict *verdict)
{
	const bt_component_class_source *class = find_source_class();
	struct verdict *shared;
	int status = 0;
	pid_t child;

	if (!class)
		return false;
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	must(shared == MAP_FAILED ? NULL : shared);
	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
		guard_install();
		guard_is_armed = true;
		_exit(!headers_show_torn_metadata(folder) && !headers_hold_endless_packet(folder) &&
		      decode(class, folder, shared));
	}
	if (child < 0)
		cli_message("cannot start a process to check the trace: %m");
	else if (waitpid(child, &status, 0) < 0 || WIFSIGNALED(status))
		cli_message("the process that checks the trace was killed");
	*verdict = *shared;
	munmap(shared, sizeof(*shared));
	return child > 0 && !WIFSIGNALED(status);
}
