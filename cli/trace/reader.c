#include "cli/trace/reader.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/trace/babeltrace.h"
#include "cli/trace/discover.h"
#include "common/base/monotonic.h"

#define PROGRESS_STRIDE 65536
#define PROGRESS_PERIOD_MS 500

#define WAIT_US 10000

struct stream {
	size_t idx;
	bool has_record; /* else the record's time only says how early the next one can be */
	struct record record;
	struct thread *last_thread;
};

struct reader {
	const char *path;
	struct source *source;
	struct threads threads;
	struct stream **heap; /* the streams that have not ended, earliest first */
	size_t heap_count;
	size_t stream_count;    /* that have been in the heap */
	size_t announced_count; /* of types */
	bool has_origin;
	int64_t origin_ns;
	uint64_t ordinal;
	int64_t progress_due_ms; /* 0 for never */
	bool progress_is_shown;
};

static bool is_earlier(const struct stream *a, const struct stream *b)
{
	return a->record.time_ns != b->record.time_ns ? a->record.time_ns < b->record.time_ns
						      : a->idx < b->idx;
}

static void sift_down(struct reader *reader, size_t idx)
{
	struct stream **heap = reader->heap;

	for (size_t child; (child = 2 * idx + 1) < reader->heap_count; idx = child) {
		struct stream *parent;

		if (child + 1 < reader->heap_count && is_earlier(heap[child + 1], heap[child]))
			child++;
		if (!is_earlier(heap[child], heap[idx]))
			return;
		parent = heap[idx];
		heap[idx] = heap[child];
		heap[child] = parent;
	}
}

/* False once the stream has ended, which frees it. */
static bool advance(struct reader *reader, struct stream *stream)
{
	enum source_step step;

	do
		step = reader->source->ops->next(reader->source, stream->idx, &stream->record);
	while (step == SOURCE_NEW_TYPE);
	stream->has_record = step == SOURCE_RECORD;
	if (step == SOURCE_END)
		free(stream);
	return step != SOURCE_END;
}

static void add_new_streams(struct reader *reader)
{
	while (reader->stream_count < reader->source->stream_count) {
		struct stream *stream = must(malloc(sizeof(*stream)));

		*stream = (struct stream){.idx = reader->stream_count++, .record.cpu = ID_UNKNOWN};
		if (advance(reader, stream))
			APPEND(reader->heap, reader->heap_count, stream);
	}
	for (size_t i = reader->heap_count / 2; i--;)
		sift_down(reader, i);
}

/* Brings the next record to the top of the heap, if it is known yet. */
static enum source_step settle(struct reader *reader)
{
	for (;;) {
		struct stream *first;

		if (reader->stream_count < reader->source->stream_count)
			add_new_streams(reader);
		if (!reader->heap_count)
			return SOURCE_END;
		first = reader->heap[0];
		if (first->has_record)
			break;
		if (!advance(reader, first)) {
			reader->heap[0] = reader->heap[--reader->heap_count];
			first = NULL;
		}
		sift_down(reader, 0);
		if (first && first == reader->heap[0] && !first->has_record)
			return SOURCE_AGAIN;
	}
	if (!reader->has_origin)
		reader->origin_ns = reader->heap[0]->record.time_ns;
	reader->has_origin = true;
	return SOURCE_RECORD;
}

struct reader *reader_create(struct source *source, const char *name)
{
	struct reader *reader = must(calloc(1, sizeof(*reader)));

	reader->path = name;
	reader->source = source;
	threads_init(&reader->threads);
	settle(reader);
	reader->announced_count = source->catalog.count;
	return reader;
}

struct reader *reader_open(const char *path)
{
	struct words folders = {0};
	struct source *source =
		discover_traces(path, &folders) ? babeltrace_open(path, &folders) : NULL;

	words_fini(&folders);
	return source ? reader_create(source, path) : NULL;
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
	reader->source->ops->close(reader->source);
	while (reader->heap_count)
		free(reader->heap[--reader->heap_count]);
	free(reader->heap);
	free(reader);
}

const struct catalog *reader_catalog(const struct reader *reader)
{
	return &reader->source->catalog;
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

static void update_progress(struct reader *reader, const struct record *record)
{
	if (!reader->progress_due_ms || monotonic_ms() < reader->progress_due_ms)
		return;
	fprintf(stderr, "\rlttng-ust: read %s events, %.3f s into the trace\033[K",
		grouped(record->ordinal).text,
		(double)elapsed_ns(reader->origin_ns, record->time_ns) / 1e9);
	reader->progress_is_shown = true;
	reader->progress_due_ms = monotonic_ms() + PROGRESS_PERIOD_MS;
}

static void identify(struct reader *reader, struct stream *stream)
{
	struct record *record = &stream->record;

	record->thread = stream->last_thread = threads_identify(
		&reader->threads, record->type->channel, record->context, stream->last_thread);
	if (record->type->names_process)
		thread_name_process(record->thread, value_member(record->payload, 0));
}

enum source_step reader_step(struct reader *reader, const struct record **result)
{
	const enum source_step step = settle(reader);
	struct stream *first;

	if (reader->announced_count < reader->source->catalog.count) {
		reader->announced_count = reader->source->catalog.count;
		return SOURCE_NEW_TYPE;
	}
	if (step != SOURCE_RECORD)
		return step;
	first = reader->heap[0];
	first->has_record = false;
	first->record.ordinal = ++reader->ordinal;
	first->record.thread = NULL;
	if (first->record.type)
		identify(reader, first);
	if (reader->ordinal % PROGRESS_STRIDE == 0)
		update_progress(reader, &first->record);
	*result = &first->record;
	return SOURCE_RECORD;
}

const struct record *reader_next(struct reader *reader)
{
	const struct record *record = NULL;

	for (enum source_step step;
	     !record && (step = reader_step(reader, &record)) != SOURCE_END;) {
		if (step == SOURCE_AGAIN)
			usleep(WAIT_US);
	}
	return record;
}

bool reader_finish(struct reader *reader)
{
	reader_hide_progress(reader);
	if (!reader->source->ops->report_damage(reader->source))
		return false;
	if (!reader->has_origin)
		cli_message("the trace %s is empty: it holds no events", reader->path);
	return true;
}
