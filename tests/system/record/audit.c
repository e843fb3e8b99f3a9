/*
 * Reads a trace of rec:numbered events through libbabeltrace2, too many for a script, and prints
 * how many were read, lost, torn, out of their writer's order, and skipped by a writer.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <babeltrace2/babeltrace.h>

#define MAX_WRITERS 64

static struct {
	uint64_t read, lost, torn, disordered, skipped;
} counts;

static uint64_t *next_number_of(uint64_t writer)
{
	static uint64_t writers[MAX_WRITERS], next[MAX_WRITERS];

	for (int i = 0; i < MAX_WRITERS; i++) {
		if (!writers[i] || writers[i] == writer) {
			writers[i] = writer;
			return &next[i];
		}
	}
	abort();
}

static const bt_field *member(const bt_field *payload, int idx)
{
	return bt_field_structure_borrow_member_field_by_index_const(payload, idx);
}

static void check_event(const bt_field *payload)
{
	const uint32_t writer = bt_field_integer_unsigned_get_value(member(payload, 0));
	const uint32_t n = bt_field_integer_unsigned_get_value(member(payload, 1));
	uint64_t *next = next_number_of(writer);

	counts.read++;
	counts.torn +=
		strcmp(bt_field_string_get_value(member(payload, 2)), &"abcdefg"[n % 7]) != 0 ||
		bt_field_integer_unsigned_get_value(member(payload, 3)) != ~(writer + n);
	if (n < *next)
		counts.disordered++;
	else
		counts.skipped += n - *next;
	*next = n + 1;
}

static void check_message(const bt_message *message)
{
	uint64_t lost;

	if (bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT)
		check_event(bt_event_borrow_payload_field_const(
			bt_message_event_borrow_event_const(message)));
	if (bt_message_get_type(message) != BT_MESSAGE_TYPE_DISCARDED_EVENTS)
		return;
	if (bt_message_discarded_events_get_count(message, &lost) !=
	    BT_PROPERTY_AVAILABILITY_AVAILABLE)
		abort();
	counts.lost += lost;
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator,
								  void *data)
{
	bt_message_array_const messages;
	uint64_t count;
	const int status = bt_message_iterator_next(iterator, &messages, &count);

	(void)data;
	for (uint64_t i = 0; status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && i < count; i++) {
		check_message(messages[i]);
		bt_message_put_ref(messages[i]);
	}
	return status;
}

static const bt_plugin *plugin(const char *name)
{
	const bt_plugin *found;

	if (bt_plugin_find(name, BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &found))
		abort();
	return found;
}

int main(int argc, char **argv)
{
	const bt_logging_level log = BT_LOGGING_LEVEL_WARNING;
	bt_value *parameters = bt_value_map_create(), *inputs;
	bt_graph *graph = bt_graph_create(0);
	const bt_component_source *source;
	const bt_component_filter *muxer;
	const bt_component_sink *sink;

	bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
	bt_value_array_append_string_element(inputs, argv[argc - 1]);
	if (bt_graph_add_source_component(
		    graph,
		    bt_plugin_borrow_source_component_class_by_name_const(plugin("ctf"), "fs"),
		    "source", parameters, log, &source) ||
	    bt_graph_add_filter_component(
		    graph,
		    bt_plugin_borrow_filter_component_class_by_name_const(plugin("utils"), "muxer"),
		    "muxer", NULL, log, &muxer) ||
	    bt_graph_add_simple_sink_component(graph, "sink", NULL, consume, NULL, NULL, &sink))
		return 1;
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++)
		bt_graph_connect_ports(
			graph, bt_component_source_borrow_output_port_by_index_const(source, i),
			bt_component_filter_borrow_input_port_by_index_const(muxer, i), NULL);
	bt_graph_connect_ports(graph,
			       bt_component_filter_borrow_output_port_by_index_const(muxer, 0),
			       bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL);
	if (bt_graph_run(graph))
		return 1;
	printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", counts.read,
	       counts.lost, counts.torn, counts.disordered, counts.skipped);
	return 0;
}
