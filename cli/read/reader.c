#include "cli/read/reader.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/read/discover.h"
#include "cli/read/graph.h"

#define PROGRESS_STRIDE 65536
#define PROGRESS_PERIOD_MS 500

struct stream {
	size_t idx;
	const bt_message *message; /* its next event or loss */
	int64_t time_ns;
	int64_t cpu;
	struct thread *last_thread;
};

struct reader {
	const char *path;
	struct graph *graph;
	struct catalog catalog;
	struct threads threads;
	struct stream *heap; /* the streams that have not ended, earliest first */
	size_t heap_count;
	int64_t origin_ns;
	bool is_empty;
	struct record record;
	uint64_t progress_due_ms; /* 0 for never */
	bool progress_is_shown;
};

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

static bool set_time(struct reader *reader, struct stream *stream, const bt_clock_snapshot *time)
{
	if (!time || !bt_clock_snapshot_get_ns_from_origin(time, &stream->time_ns))
		return true;
	graph_reject(reader->graph, stream->idx, "a time stamp is out of range");
	return false;
}

static bool begin_stream(struct reader *reader, const struct stream *stream)
{
	const bt_stream *source = bt_message_stream_beginning_borrow_stream_const(stream->message);

	catalog_add_trace(&reader->catalog, bt_stream_borrow_trace_const(source));
	if (bt_stream_class_borrow_default_clock_class_const(bt_stream_borrow_class_const(source)))
		return true;
	graph_reject(reader->graph, stream->idx, "it has no clock");
	return false;
}

/* Moves to the stream's next event or loss. False if it has none. */
static bool advance(struct reader *reader, struct stream *stream)
{
	while ((stream->message = graph_next(reader->graph, stream->idx))) {
		switch (bt_message_get_type(stream->message)) {
		case BT_MESSAGE_TYPE_EVENT:
			return set_time(reader, stream,
					bt_message_event_borrow_default_clock_snapshot_const(
						stream->message));
		case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
		case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
			return set_time(reader, stream, loss_snapshot(stream->message, false));
		case BT_MESSAGE_TYPE_PACKET_BEGINNING:
			stream->cpu = cpu_of(
				bt_message_packet_beginning_borrow_packet_const(stream->message));
			break;
		case BT_MESSAGE_TYPE_STREAM_BEGINNING:
			if (!begin_stream(reader, stream))
				return false;
			break;
		default:
			break;
		}
	}
	return false;
}

static bool is_earlier(const struct stream *a, const struct stream *b)
{
	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->idx < b->idx;
}

static void sift_down(struct reader *reader, size_t idx)
{
	struct stream *heap = reader->heap;

	for (size_t child; (child = 2 * idx + 1) < reader->heap_count; idx = child) {
		struct stream parent;

		if (child + 1 < reader->heap_count && is_earlier(&heap[child + 1], &heap[child]))
			child++;
		if (!is_earlier(&heap[child], &heap[idx]))
			return;
		parent = heap[idx];
		heap[idx] = heap[child];
		heap[child] = parent;
	}
}

struct reader *reader_open(const char *path)
{
	struct words folders = {0};
	struct graph *graph = discover_traces(path, &folders) ? graph_open(path, &folders) : NULL;
	struct reader *reader;

	words_fini(&folders);
	if (!graph)
		return NULL;
	reader = must(calloc(1, sizeof(*reader)));
	reader->path = path;
	reader->graph = graph;
	threads_init(&reader->threads);
	reader->heap = must(calloc(graph_stream_count(graph) + 1, sizeof(*reader->heap)));
	for (size_t i = 0; i < graph_stream_count(graph); i++) {
		reader->heap[reader->heap_count] = (struct stream){.idx = i, .cpu = ID_UNKNOWN};
		reader->heap_count += advance(reader, &reader->heap[reader->heap_count]);
	}
	for (size_t i = reader->heap_count / 2; i--;)
		sift_down(reader, i);
	reader->is_empty = !reader->heap_count;
	reader->origin_ns = reader->heap->time_ns;
	return reader;
}

void reader_hide_progress(struct reader *reader)
{
	if (reader->progress_is_shown)
		fputs("\r\033[K", stderr);
	reader->progress_is_shown = false;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	reader_hide_progress(reader);
	threads_fini(&reader->threads);
	catalog_fini(&reader->catalog);
	graph_close(reader->graph);
	free(reader->heap);
	free(reader);
}

const struct catalog *reader_catalog(const struct reader *reader)
{
	return &reader->catalog;
}

const struct threads *reader_threads(const struct reader *reader)
{
	return &reader->threads;
}

int64_t reader_origin_ns(const struct reader *reader)
{
	return reader->origin_ns;
}

void reader_show_progress(struct reader *reader)
{
	if (isatty(STDERR_FILENO))
		reader->progress_due_ms = monotonic_ms() + PROGRESS_PERIOD_MS;
}

static void update_progress(struct reader *reader)
{
	if (!reader->progress_due_ms || monotonic_ms() < reader->progress_due_ms)
		return;
	fprintf(stderr, "\rlttng-ust: read %s events, %.3f s into the trace\033[K",
		grouped(reader->record.ordinal).text,
		(double)elapsed_ns(reader->origin_ns, reader->record.time_ns) / 1e9);
	reader->progress_is_shown = true;
	reader->progress_due_ms = monotonic_ms() + PROGRESS_PERIOD_MS;
}

static void read_event(struct reader *reader, struct stream *stream, struct record *record)
{
	const bt_event *event = bt_message_event_borrow_event_const(stream->message);
	const struct event_type *type =
		catalog_find(&reader->catalog, bt_event_borrow_class_const(event));

	record->type = type;
	record->payload =
		(struct value){&type->payload, bt_event_borrow_payload_field_const(event)};
	record->context = (struct value){&type->channel->context,
					 bt_event_borrow_common_context_field_const(event)};
	record->thread = stream->last_thread = threads_identify(
		&reader->threads, type->channel, record->context.field, stream->last_thread);
	if (type->names_process)
		thread_name_process(record->thread, value_member(record->payload, 0));
}

static void read_loss(const bt_message *message, struct record *record)
{
	const bt_clock_snapshot *end = loss_snapshot(message, true);

	record->type = NULL;
	record->thread = NULL;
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

const struct record *reader_next(struct reader *reader)
{
	struct record *record = &reader->record;
	struct stream *first = reader->heap;

	if (record->ordinal && reader->heap_count) {
		if (!advance(reader, first))
			*first = reader->heap[--reader->heap_count];
		sift_down(reader, 0);
	}
	if (!reader->heap_count)
		return NULL;
	record->time_ns = first->time_ns;
	record->cpu = first->cpu;
	if (++record->ordinal % PROGRESS_STRIDE == 0)
		update_progress(reader);
	if (bt_message_get_type(first->message) == BT_MESSAGE_TYPE_EVENT)
		read_event(reader, first, record);
	else
		read_loss(first->message, record);
	return record;
}

bool reader_finish(struct reader *reader)
{
	reader_hide_progress(reader);
	if (!graph_report_damage(reader->graph))
		return false;
	if (reader->is_empty)
		cli_message("the trace %s is empty: it holds no events", reader->path);
	return true;
}
