#include "cli/trace/reader.h"

#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/trace/babeltrace.h"
#include "cli/trace/decoder.h"
#include "cli/trace/discover.h"
#include "cli/trace/native.h"
#include "common/base/monotonic.h"

#define PROGRESS_STRIDE 65536
#define PROGRESS_PERIOD_MS 500

/* For a recorder that was started a moment ago to create its trace. */
#define CREATION_WAIT_MS 2000

struct stream {
	struct source *source;
	size_t idx;      /* in its source */
	size_t rank;     /* among all, which breaks ties */
	bool has_record; /* else the record's time only says how early the next one can be */
	struct record record;
	struct thread *last_thread;
	/* If the last event had a plain context. Its thread is then known by those bytes. */
	bool is_plain;
	uint64_t context_bits;
	const struct decoder *decoder;
	struct cursor *cursor;
};

struct input {
	struct source *source;
	size_t stream_count; /* that have been in the heap */
};

struct reader {
	const char *path;
	struct catalog catalog;
	struct input *inputs;
	size_t input_count;
	struct threads threads;
	struct stream **heap; /* the streams that have not ended, earliest first */
	size_t heap_count;
	size_t stream_count; /* that have been in the heap */
	bool may_have_new_streams;
	size_t announced_count; /* of types */
	bool lacks_traces;      /* that could not be opened */
	bool has_origin;
	int64_t origin_ns;
	int64_t last_ns;
	uint64_t ordinal;
	struct stream *running;   /* which gave the last record, if that was plain */
	int64_t running_until_ns; /* from when on another stream or another name may be due */
	uint64_t progress_ordinal;
	int64_t progress_due_ms; /* 0 for never */
	bool progress_is_shown;
};

static bool is_earlier(const struct stream *a, const struct stream *b)
{
	return a->record.time_ns != b->record.time_ns ? a->record.time_ns < b->record.time_ns
						      : a->rank < b->rank;
}

static inline void sift_down(struct reader *reader, size_t idx)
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

static void build_heap(struct reader *reader)
{
	for (size_t i = reader->heap_count / 2; i--;)
		sift_down(reader, i);
}

/* False once the stream has ended, which frees it. */
static ALWAYS_INLINE bool advance(struct reader *reader, struct stream *stream)
{
	enum source_step step;

	do {
		step = stream->source->ops->next(stream->source, stream->idx, &stream->record);
		if (unlikely(step != SOURCE_RECORD))
			reader->may_have_new_streams = true;
	} while (step == SOURCE_NEW_TYPE);
	stream->has_record = step == SOURCE_RECORD;
	if (step == SOURCE_END)
		free(stream);
	return step != SOURCE_END;
}

static void add_streams_of(struct reader *reader, struct input *input)
{
	while (input->stream_count < input->source->stream_count) {
		struct stream *stream = must(malloc(sizeof(*stream)));

		*stream = (struct stream){.source = input->source,
					  .idx = input->stream_count++,
					  .rank = reader->stream_count++,
					  .record.cpu = ID_UNKNOWN};
		if (advance(reader, stream))
			APPEND(reader->heap, reader->heap_count, stream);
	}
}

static void add_new_streams(struct reader *reader)
{
	const size_t known_count = reader->stream_count;

	for (size_t i = 0; i < reader->input_count; i++)
		add_streams_of(reader, &reader->inputs[i]);
	reader->may_have_new_streams = false;
	if (reader->stream_count == known_count)
		return;
	for (size_t i = 0; i < reader->heap_count; i++) {
		struct stream *stream = reader->heap[i];

		stream->decoder = stream->source->decoder;
		if (stream->decoder)
			stream->cursor = stream->source->ops->cursor(stream->source, stream->idx);
	}
	build_heap(reader);
}

/* Brings the next record to the top of the heap, if it is known yet. */
static ALWAYS_INLINE enum source_step settle(struct reader *reader)
{
	for (;;) {
		struct stream *first;

		if (unlikely(reader->may_have_new_streams))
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

struct reader *reader_create(const char *name)
{
	struct reader *reader = must(calloc(1, sizeof(*reader)));

	reader->path = name;
	reader->last_ns = INT64_MIN;
	threads_init(&reader->threads, &reader->catalog);
	return reader;
}

struct catalog *reader_shared_catalog(struct reader *reader)
{
	return &reader->catalog;
}

void reader_add_source(struct reader *reader, struct source *source)
{
	APPEND(reader->inputs, reader->input_count, (struct input){source, 0});
	reader->may_have_new_streams = true;
}

void reader_start(struct reader *reader)
{
	settle(reader);
	reader->announced_count = reader->catalog.count;
}

/* The recorder's traces go to our own decoder, and all others to libbabeltrace2. */
static bool add_traces(struct reader *reader, const struct words *folders)
{
	struct words foreign = {0};
	struct source *source;

	for (size_t i = 0; i < folders->count; i++) {
		source = native_open(folders->items[i], &reader->catalog);
		if (source)
			reader_add_source(reader, source);
		else
			words_add(&foreign, must(strdup(folders->items[i])));
	}
	for (size_t i = 0; reader->catalog.is_followed && i < foreign.count; i++)
		cli_message(
			"%s cannot be followed, since `lttng-ust record` does not write it; give "
			"a session daemon's live session as net://HOST",
			foreign.items[i]);
	reader->lacks_traces |= foreign.count && !babeltrace_add_sources(reader, &foreign);
	words_fini(&foreign);
	return reader->input_count;
}

static struct reader *open_traces(struct reader *reader, char *const *paths)
{
	struct words folders = {0};
	bool opened;

	reader->lacks_traces = !discover_traces(paths, &folders);
	opened = add_traces(reader, &folders);
	words_fini(&folders);
	if (!opened) {
		reader_close(reader);
		return NULL;
	}
	reader_start(reader);
	return reader;
}

bool reader_is_address(const char *path)
{
	return after_prefix(path, "net://") || after_prefix(path, "net4://");
}

struct reader *reader_open(char *const *paths)
{
	if (!reader_is_address(paths[0]))
		return open_traces(reader_create(paths[0]), paths);
	cli_message("%s is a live session, which only `view` and `stats` can read", paths[0]);
	return NULL;
}

static void await_creation(const char *path)
{
	const int64_t due_ms = monotonic_ms() + CREATION_WAIT_MS;
	char *metadata = format("%s/metadata", path);
	struct stat status;

	while ((stat(metadata, &status) || !status.st_size) && monotonic_ms() < due_ms)
		usleep(1000 * READER_WAIT_MS);
	free(metadata);
}

struct reader *reader_follow(char *const *paths)
{
	struct reader *reader = reader_create(paths[0]);

	reader->catalog.is_followed = true;
	if (reader_is_address(paths[0])) {
		if (paths[1])
			cli_message("a live session cannot be read together with other traces");
		else if (babeltrace_add_live_source(reader, paths[0]))
			return reader;
		reader_close(reader);
		return NULL;
	}
	for (char *const *path = paths; *path; path++)
		await_creation(*path);
	return open_traces(reader, paths);
}

void reader_await_origin(struct reader *reader)
{
	while (settle(reader) == SOURCE_AGAIN)
		usleep(1000 * READER_WAIT_MS);
}

void reader_seek(struct reader *reader, int64_t time_ns)
{
	size_t kept = 0;

	reader->running = NULL;
	for (size_t i = 0; i < reader->heap_count; i++) {
		if (reader->heap[i]->source->ops->seek)
			free(reader->heap[i]);
		else
			reader->heap[kept++] = reader->heap[i];
	}
	reader->heap_count = kept;
	for (struct input *input = reader->inputs; input < reader->inputs + reader->input_count;
	     input++) {
		if (input->source->ops->seek) {
			input->source->ops->seek(input->source, time_ns);
			input->stream_count = 0;
		}
	}
	add_new_streams(reader);
	build_heap(reader);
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
	for (size_t i = 0; i < reader->input_count; i++)
		reader->inputs[i].source->ops->close(reader->inputs[i].source);
	free(reader->inputs);
	catalog_fini(&reader->catalog);
	while (reader->heap_count)
		free(reader->heap[--reader->heap_count]);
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

static NOINLINE void update_progress(struct reader *reader, const struct record *record)
{
	reader->progress_ordinal = record->ordinal + PROGRESS_STRIDE;
	if (!reader->progress_due_ms || monotonic_ms() < reader->progress_due_ms)
		return;
	fprintf(stderr, "\rlttng-ust: read %s events, %.3f s into the trace\033[K",
		grouped(record->ordinal).text,
		(double)elapsed_ns(reader->origin_ns, record->time_ns) / 1e9);
	reader->progress_is_shown = true;
	reader->progress_due_ms = monotonic_ms() + PROGRESS_PERIOD_MS;
}

static inline uint64_t context_bits_of(const struct record *record)
{
	return read_unsigned((const unsigned char *)record->context.field, PLAIN_CONTEXT_SIZE);
}

static NOINLINE void look_up_thread(struct reader *reader, struct stream *stream)
{
	struct record *record = &stream->record;

	record->thread = stream->last_thread =
		threads_identify(&reader->threads, record->type, record->context, record->time_ns,
				 stream->last_thread);
	if (record->type->names_process)
		thread_name_process(record->thread, value_member(record->payload, 0));
}

static inline void identify(struct reader *reader, struct stream *stream)
{
	struct record *record = &stream->record;
	const bool is_plain =
		stream->decoder && stream->decoder->types[record->type->id].has_plain_context;

	if (is_plain && stream->is_plain && context_bits_of(record) == stream->context_bits &&
	    record->time_ns < stream->last_thread->rename_ns) {
		record->thread = stream->last_thread;
		return;
	}
	look_up_thread(reader, stream);
	stream->is_plain = is_plain;
	if (is_plain)
		stream->context_bits = context_bits_of(record);
}

static NOINLINE void complete_loss(const struct reader *reader, struct record *record)
{
	struct loss *loss = &record->loss;

	record->thread = NULL;
	/* A stream that is still being written may tell of it late. */
	record->time_ns = MAX(record->time_ns, reader->last_ns);
	loss->end_ns = MAX(loss->end_ns, record->time_ns);
	loss->is_chosen = record->cpu == WINDOWS_CPU && loss->count && loss->channel->is_recorded;
	if (record->cpu == WINDOWS_CPU)
		record->cpu = ID_UNKNOWN;
}

/* Hands out the record at the top of the heap. */
static ALWAYS_INLINE enum source_step deliver(struct reader *reader, const struct record **result)
{
	struct stream *const *heap = reader->heap, *first = heap[0];
	struct record *record = &first->record;

	first->has_record = false;
	record->ordinal = ++reader->ordinal;
	if (likely(record->type))
		identify(reader, first);
	else
		complete_loss(reader, record);
	reader->last_ns = record->time_ns;
	reader->running = record->type && first->is_plain ? first : NULL;
	if (reader->running) {
		int64_t until_ns = record->thread->rename_ns;

		for (size_t i = 1; i < 3 && i < reader->heap_count; i++)
			until_ns = MIN(until_ns, heap[i]->record.time_ns);
		reader->running_until_ns = until_ns;
	}
	if (unlikely(reader->ordinal >= reader->progress_ordinal))
		update_progress(reader, record);
	*result = record;
	return SOURCE_RECORD;
}

static NOINLINE enum source_step step_slowly(struct reader *reader, const struct record **result)
{
	const enum source_step step = settle(reader);

	reader->running = NULL;
	if (reader->announced_count < reader->catalog.count) {
		reader->announced_count = reader->catalog.count;
		return SOURCE_NEW_TYPE;
	}
	return step == SOURCE_RECORD ? deliver(reader, result) : step;
}

/* The running stream has read an event that may not be the next, or not of the same thread. */
static NOINLINE enum source_step step_aside(struct reader *reader, const struct record **result)
{
	reader->running->has_record = true;
	sift_down(reader, 0);
	return reader->heap[0]->has_record ? deliver(reader, result) : step_slowly(reader, result);
}

enum source_step reader_step(struct reader *reader, const struct record **result)
{
	struct stream *stream = reader->running;
	struct record *record;

	if (unlikely(!stream ||
		     !cursor_take_plain(stream->cursor, stream->decoder, &stream->record)))
		return step_slowly(reader, result);
	record = &stream->record;
	if (unlikely(record->time_ns >= reader->running_until_ns ||
		     context_bits_of(record) != stream->context_bits))
		return step_aside(reader, result);
	record->ordinal = ++reader->ordinal;
	reader->last_ns = record->time_ns;
	*result = record;
	return SOURCE_RECORD;
}

const struct record *reader_next(struct reader *reader)
{
	const struct record *record = NULL;

	for (enum source_step step;
	     !record && (step = reader_step(reader, &record)) != SOURCE_END;) {
		if (step == SOURCE_AGAIN)
			usleep(1000 * READER_WAIT_MS);
	}
	return record;
}

bool reader_finish(struct reader *reader)
{
	bool whole = !reader->lacks_traces;

	reader_hide_progress(reader);
	for (size_t i = 0; i < reader->input_count; i++)
		whole &= reader->inputs[i].source->ops->report_damage(reader->inputs[i].source);
	if (!whole)
		return false;
	if (!reader->has_origin)
		cli_message("the trace %s is empty: it holds no events", reader->path);
	return true;
}
