/* The Chrome trace format: spans as slices, and other events as instants. */
#include <ctype.h>
#include <inttypes.h>

#include "cli/base/status.h"
#include "cli/report/doubts.h"
#include "cli/report/export.h"
#include "cli/report/split.h"
#include "cli/trace/render.h"

/* Perfetto reads a number's digits into a signed 64-bit integer. */
#define MAX_DIGITS 18

struct timeline {
	struct pairing pairing;
	struct output *output;
	struct text *out;
	int64_t origin_ns;
	uint64_t item_count;
	struct map used_threads; /* of pointers */
	struct text scratch;
	struct text members;
};

/* Viewers keep process 0 for the idle task, and know nothing of hosts or namespaces. */
static int64_t pid_of(const struct process *process)
{
	if (process->has_namesake)
		return INT32_MAX / 2 - (int64_t)process->idx;
	return process->pid == ID_UNKNOWN ? 1 : process->pid;
}

/* A pthread_id stands in where there is no vtid, but viewers take 32 bits. */
static int64_t tid_of(const struct thread *thread)
{
	if (thread->tid == ID_UNKNOWN || thread->tid == thread->process->pid)
		return pid_of(thread->process);
	return thread->tid < 0 || thread->tid > INT32_MAX || thread->process->has_namesake
		       ? INT32_MAX - (int64_t)thread->idx
		       : thread->tid;
}

static void open_item(struct timeline *timeline, const char *phase, const char *name)
{
	text_add(timeline->out, timeline->item_count++ ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
	text_add(timeline->out, phase);
	text_add(timeline->out, "\",\"name\":");
	text_add_escaped(timeline->out, name, ESCAPE_JSON);
}

static void add_ids(struct timeline *timeline, const struct thread *thread)
{
	text_add(timeline->out, ",\"pid\":");
	text_add_signed(timeline->out, pid_of(thread->process));
	text_add(timeline->out, ",\"tid\":");
	text_add_signed(timeline->out, tid_of(thread));
}

/* In microseconds from the origin: a double would lose the nanoseconds since the Epoch. */
static void add_time(struct timeline *timeline, int64_t time_ns)
{
	text_add(timeline->out, ",\"ts\":");
	text_add_fixed(timeline->out, elapsed_ns(timeline->origin_ns, time_ns), 3);
}

static void open_thread_item(struct timeline *timeline, const char *phase, const char *name,
			     const struct thread *thread, int64_t time_ns)
{
	struct map *used = &timeline->used_threads;

	if (!map_find(used, &thread->idx, sizeof(thread->idx)))
		*(const struct thread **)map_add(used, &thread->idx, sizeof(thread->idx)) = thread;
	open_item(timeline, phase, name);
	add_ids(timeline, thread);
	add_time(timeline, time_ns);
}

/* An integer that is too large becomes a string, and a long fraction gets an exponent. */
static void add_number(struct text *out, const char *number, size_t length)
{
	const size_t sign = *number == '-', digits = strspn(number + sign, "0123456789");

	if (sign + digits == length && digits > MAX_DIGITS &&
	    strtoull(number + sign, NULL, 10) > INT64_MAX)
		text_printf(out, "\"%.*s\"", (int)length, number);
	else if (number[sign + digits] == '.' &&
		 strspn(number + sign, "0123456789.") > MAX_DIGITS + 1)
		text_printf(out, "%.16e", strtod(number, NULL));
	else
		text_add_bytes(out, number, length);
}

/* Of the string whose opening quote is at `json`. */
static size_t string_length(const char *json)
{
	size_t length = 1;

	while (json[length] != '"')
		length += 1 + (json[length] == '\\');
	return length + 1;
}

static const char *members_of(struct timeline *timeline, const struct record *record)
{
	struct text *out = &timeline->members;
	size_t length;

	out->length = timeline->scratch.length = 0;
	render_json_members(&timeline->scratch, record->payload);
	for (const char *json = text_string(&timeline->scratch); *json; json += length) {
		if (*json == '-' || isdigit((unsigned char)*json)) {
			length = strspn(json, "0123456789+-.e");
			add_number(out, json, length);
			continue;
		}
		length = *json == '"' ? string_length(json) : 1;
		text_add_bytes(out, json, length);
	}
	return text_string(out);
}

/* No field can be named "(end)". */
static void close_item(struct timeline *timeline, const char *members, const char *end_members)
{
	text_add(timeline->out, ",\"args\":{");
	text_add(timeline->out, members);
	if (*end_members) {
		text_add(timeline->out, *members ? ",\"(end)\":{" : "\"(end)\":{");
		text_add(timeline->out, end_members);
		text_add(timeline->out, "}");
	}
	text_add(timeline->out, "}}");
	output_pass(timeline->output);
}

static void add_instant(struct timeline *timeline, const char *name, const struct thread *thread,
			int64_t time_ns, const char *members)
{
	open_thread_item(timeline, "i", name, thread, time_ns);
	text_add(timeline->out, ",\"s\":\"t\"");
	close_item(timeline, members, "");
}

static void add_event(struct timeline *timeline, const struct record *record)
{
	if (!record->type->is_counter) {
		add_instant(timeline, record->type->name, record->thread, record->time_ns,
			    members_of(timeline, record));
		return;
	}
	open_thread_item(timeline, "C", record->type->name, record->thread, record->time_ns);
	close_item(timeline, members_of(timeline, record), "");
}

static void add_async(struct timeline *timeline, const char *phase, const struct span *span,
		      int64_t time_ns, uint64_t id)
{
	open_thread_item(timeline, phase, span->kind->name, span->thread, time_ns);
	text_printf(timeline->out, ",\"cat\":\"span\",\"id2\":{\"local\":\"0x%" PRIx64 "\"}", id);
}

static struct timeline *timeline_of(struct pairing *pairing)
{
	return CONTAINER_OF(pairing, struct timeline, pairing);
}

static void on_met(struct pairing *pairing, struct span *span, const struct record *record,
		   bool is_end)
{
	if (!is_end || !span->begin_ordinal || span->is_selected)
		*(is_end ? &span->end_note : &span->note) =
			must(strdup(members_of(timeline_of(pairing), record)));
	if (is_end)
		span->end_type = record->type;
}

/* The fields of its begin, and how its time was spent. */
static const char *members_of_span(struct timeline *timeline, const struct span *span)
{
	struct text *out = &timeline->members;

	if (!split_is_known(&span->split))
		return span->note;
	out->length = 0;
	text_add(out, span->note);
	split_add_json(out, &span->split);
	return text_string(out) + !*span->note;
}

static void on_waited(struct pairing *pairing, const struct thread *thread,
		      const struct waits *waits, int64_t end_ns)
{
	struct timeline *timeline = timeline_of(pairing);

	open_thread_item(timeline, "X", state_names[waits->state], thread, waits->since_ns);
	text_add(timeline->out, ",\"cat\":\"sched\",\"dur\":");
	text_add_fixed(timeline->out, elapsed_ns(waits->since_ns, end_ns), 3);
	close_item(timeline, "", "");
}

/* Slices on a thread's track must nest, so a span that does not gets a track of its own. */
static void add_span(struct timeline *timeline, const struct span *span)
{
	const uint64_t id = timeline->item_count;

	if (span->is_nested) {
		open_thread_item(timeline, "X", span->kind->name, span->thread, span->begin_ns);
		text_add(timeline->out, ",\"dur\":");
		text_add_fixed(timeline->out, span->duration_ns, 3);
		close_item(timeline, members_of_span(timeline, span), span->end_note);
		return;
	}
	add_async(timeline, "b", span, span->begin_ns, id);
	close_item(timeline, members_of_span(timeline, span), span->end_note);
	add_async(timeline, "e", span, span->end_ns, id);
	close_item(timeline, "", "");
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	struct timeline *timeline = timeline_of(pairing);

	if (!span->is_selected)
		return;
	if (span->fate == SPAN_PAIRED)
		add_span(timeline, span);
	else if (span->begin_ordinal)
		add_instant(timeline, span->kind->begin_name, span->thread, span->begin_ns,
			    span->note);
	else
		add_instant(timeline, span->end_type->name, span->thread, span->end_ns,
			    span->end_note);
}

static void add_loss(struct timeline *timeline, const struct record *record)
{
	open_item(timeline, "i", LOSS_NAME);
	add_time(timeline, record->time_ns);
	text_add(timeline->out, ",\"pid\":0,\"tid\":0,\"s\":\"g\",\"args\":");
	render_json_loss(timeline->out, record);
	text_add(timeline->out, "}");
}

/* A name that the trace only implies comes with the ID, since many then share it. */
static void add_name(struct timeline *timeline, const char *kind, const struct thread *thread,
		     const char *name, int64_t id)
{
	struct text *label = &timeline->scratch;

	label->length = 0;
	text_add(label, name);
	if (!strcmp(kind, "process_name"))
		process_add_place(label, thread->process);
	if (id != ID_UNKNOWN)
		text_printf(label, " %" PRId64, id);
	open_item(timeline, "M", kind);
	add_ids(timeline, thread);
	text_add(timeline->out, ",\"args\":{\"name\":");
	text_add_escaped(timeline->out, text_string(label), ESCAPE_JSON);
	text_add(timeline->out, "}}");
	output_pass(timeline->output);
}

static void add_names(struct timeline *timeline)
{
	struct map named = {0};

	for (size_t i = 0; i < timeline->used_threads.count; i++) {
		const struct thread *thread = *(struct thread **)timeline->used_threads.records[i];
		const struct process *process = thread->process;

		if (!map_find(&named, &process->idx, sizeof(process->idx))) {
			map_add(&named, &process->idx, sizeof(process->idx));
			add_name(timeline, "process_name", thread,
				 *process->name ? process->name : "process",
				 *process->name && !process->has_namesake ? ID_UNKNOWN
									  : process->pid);
		}
		add_name(timeline, "thread_name", thread,
			 *thread_name(thread) ? thread_name(thread) : "thread",
			 *thread->name ? ID_UNKNOWN : thread->tid);
	}
	map_fini(&named);
}

static void write_all(struct timeline *timeline, const struct selection *selection,
		      struct reader *reader)
{
	text_printf(timeline->out,
		    "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"origin_ns\":\"%" PRId64
		    "\"},\"traceEvents\":[",
		    timeline->origin_ns);
	for (const struct record *record;
	     output_pass(timeline->output) && (record = reader_next(reader));) {
		const bool is_selected = selection_accepts(selection, record);

		if (!pairing_feed(&timeline->pairing, record, is_selected) && is_selected &&
		    !(record->type && record->type->switching))
			(record->type ? add_event : add_loss)(timeline, record);
	}
	pairing_finish(&timeline->pairing);
	add_names(timeline);
	text_add(timeline->out, "\n]}\n");
}

int export_timeline(const struct query *options, struct reader *reader, struct output *output)
{
	static const struct span_handlers handlers = {
		.met = on_met, .closed = on_closed, .waited = on_waited};
	struct timeline timeline = {.output = output,
				    .out = &output->text,
				    .origin_ns = reader_origin_ns(reader),
				    .used_threads = {.record_size = sizeof(struct thread *)}};
	const bool valid =
		query_start_pairing(options, &timeline.pairing, &handlers, reader_catalog(reader));

	if (valid) {
		write_all(&timeline, &options->selection, reader);
		reader_hide_progress(reader);
		doubts_warn_of_pairing(&timeline.pairing);
	}
	pairing_fini(&timeline.pairing);
	map_fini(&timeline.used_threads);
	text_fini(&timeline.scratch);
	text_fini(&timeline.members);
	return valid ? CLI_OK : CLI_USAGE;
}
