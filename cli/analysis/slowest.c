#include "cli/analysis/slowest.h"

#include "cli/base/message.h"
#include "cli/trace/render.h"

/* A thread's latest event. A lock is often taken just before others start to wait for it. */
struct last_event {
	const char *name;
	int64_t time_ns;
	struct text payload;
};

struct inquiry {
	struct slowest *slowest;
	bool as_json;
	struct pairing pairing;
	struct map pids;        /* of the slow spans; the records are empty */
	struct map last_events; /* by thread */
	uint64_t last_ordinal;  /* of the last slow span's end */
	size_t noted_count;     /* open spans that may overlap a slow one */
	struct text scratch;
};

void slowest_init(struct slowest *slowest, size_t limit)
{
	*slowest = (struct slowest){.limit = limit};
	slowest->spans = must(calloc(limit + 1, sizeof(*slowest->spans)));
}

void slowest_offer(struct slowest *slowest, const struct span *span, const struct record *end)
{
	int64_t duration_ns = span_duration_ns(span, end->time_ns);
	size_t idx = slowest->count;

	/* The array has a spare place, for the one that drops out. */
	for (; idx && slowest->spans[idx - 1].self.duration_ns < duration_ns; idx--)
		slowest->spans[idx] = slowest->spans[idx - 1];
	if (idx == slowest->limit)
		return;
	slowest->spans[idx] = (struct slow_span){
		.kind = span->kind,
		.begin_ordinal = span->begin_ordinal,
		.end_ordinal = end->ordinal,
		.pid = span->thread->process->pid,
		.self = {.begin_ns = span->begin_ns, .duration_ns = duration_ns},
		.activities = {.record_size = sizeof(struct activity)},
	};
	slowest->count += slowest->count < slowest->limit;
}

static const char *render(const struct inquiry *inquiry, const struct record *record,
			  struct text *out)
{
	out->length = 0;
	(inquiry->as_json ? render_json_payload : render_payload)(out, record);
	return text_string(out);
}

static struct activity *find_activity(struct inquiry *inquiry, struct slow_span *slow,
				      const char *name, bool is_span, bool is_inside)
{
	struct text *key = &inquiry->scratch;
	struct activity *activity;

	key->length = 0;
	text_add_bytes(key, (bool[]){is_span, is_inside}, 2);
	text_add(key, name);
	activity = map_find(&slow->activities, key->bytes, key->length);
	if (!activity) {
		activity = map_add(&slow->activities, key->bytes, key->length);
		activity->name = map_key(&slow->activities, activity) + 2;
		activity->is_span = is_span;
		activity->is_inside = is_inside;
	}
	return activity;
}

static void add_sample(struct activity *activity, struct sample sample, const char *payload)
{
	struct sample *samples = activity->samples;
	size_t idx = activity->sample_count;

	activity->count++;
	if (idx == ACTIVITY_SAMPLES) {
		if (sample.relevance <= samples[--idx].relevance)
			return;
		free(samples[idx].payload);
	} else {
		activity->sample_count++;
	}
	for (; idx && samples[idx - 1].relevance < sample.relevance; idx--)
		samples[idx] = samples[idx - 1];
	sample.payload = must(strdup(payload));
	samples[idx] = sample;
}

/* The nearer an event is to the slow span's begin, the more it tells. */
static void add_event(struct inquiry *inquiry, struct slow_span *slow, const struct thread *thread,
		      const struct last_event *event)
{
	int64_t offset_ns = elapsed_ns(slow->self.begin_ns, event->time_ns);

	add_sample(find_activity(inquiry, slow, event->name, false, thread == slow->self.thread),
		   (struct sample){thread, event->time_ns, -1,
				   offset_ns < 0 ? offset_ns : -offset_ns, NULL},
		   event->payload.bytes);
}

static bool is_watched(const struct inquiry *inquiry, const struct record *record)
{
	const int64_t *pid = &record->thread->process->pid;

	return record->ordinal <= inquiry->last_ordinal &&
	       map_find(&inquiry->pids, pid, sizeof(*pid));
}

static bool is_same(const struct slow_span *slow, const struct span *span)
{
	return slow->begin_ordinal == span->begin_ordinal &&
	       !strcmp(slow->kind->name, span->kind->name);
}

static void open_slow_span(struct inquiry *inquiry, struct slow_span *slow, const struct span *span)
{
	slow->self.thread = span->thread;
	free(slow->self.payload);
	slow->self.payload = must(strdup(span->note));
	for (const struct thread *other = span->thread->process->threads; other;
	     other = other->next) {
		const struct last_event *event =
			map_find(&inquiry->last_events, &other->idx, sizeof(other->idx));
		const struct span *outermost =
			cds_list_entry(other->spans.next, struct span, in_thread);

		if (event && other != span->thread && other->depth &&
		    event->time_ns >= outermost->begin_ns)
			add_event(inquiry, slow, other, event);
	}
}

static void on_begun(struct pairing *pairing, struct span *span, const struct record *begin)
{
	struct inquiry *inquiry = CONTAINER_OF(pairing, struct inquiry, pairing);

	if (!is_watched(inquiry, begin))
		return;
	span->note = must(strdup(render(inquiry, begin, &inquiry->scratch)));
	inquiry->noted_count++;
	for (size_t i = 0; i < inquiry->slowest->count; i++) {
		if (is_same(&inquiry->slowest->spans[i], span))
			open_slow_span(inquiry, &inquiry->slowest->spans[i], span);
	}
}

/* The longer a span overlaps the slow one, the more it tells. `end` is NULL if it never ended. */
static void add_span(struct inquiry *inquiry, struct slow_span *slow, const struct span *span,
		     const struct record *end)
{
	struct sample sample = {span->thread, span->begin_ns,
				end ? span_duration_ns(span, end->time_ns) : -1, 0, NULL};
	int64_t from_ns = elapsed_ns(slow->self.begin_ns, span->begin_ns);
	int64_t to_ns = end ? elapsed_ns(slow->self.begin_ns, end->time_ns) : INT64_MAX;

	sample.relevance =
		elapsed_ns(from_ns < 0 ? 0 : from_ns,
			   to_ns < slow->self.duration_ns ? to_ns : slow->self.duration_ns);
	add_sample(find_activity(inquiry, slow, span->kind->name, true,
				 span->thread == slow->self.thread),
		   sample, span->note);
}

static void on_ended(struct pairing *pairing, struct span *span, const struct record *end)
{
	struct inquiry *inquiry = CONTAINER_OF(pairing, struct inquiry, pairing);

	if (!span->note)
		return;
	inquiry->noted_count--;
	for (size_t i = 0; i < inquiry->slowest->count; i++) {
		struct slow_span *slow = &inquiry->slowest->spans[i];

		if (!slow->self.thread || slow->pid != span->thread->process->pid ||
		    span->begin_ordinal >= slow->end_ordinal)
			continue;
		if (!is_same(slow, span))
			add_span(inquiry, slow, span, end);
		else if (end && !slow->end_payload)
			slow->end_payload = must(strdup(render(inquiry, end, &inquiry->scratch)));
	}
}

static void on_never_ended(struct pairing *pairing, struct span *span)
{
	on_ended(pairing, span, NULL);
}

static void on_event(struct inquiry *inquiry, const struct record *record)
{
	const struct thread *thread = record->thread;
	struct last_event *event =
		map_find(&inquiry->last_events, &thread->idx, sizeof(thread->idx));

	if (!event)
		event = map_add(&inquiry->last_events, &thread->idx, sizeof(thread->idx));
	event->name = record->type->name;
	event->time_ns = record->time_ns;
	render(inquiry, record, &event->payload);
	for (size_t i = 0; i < inquiry->slowest->count; i++) {
		struct slow_span *slow = &inquiry->slowest->spans[i];

		if (slow->self.thread && slow->pid == thread->process->pid &&
		    record->ordinal < slow->end_ordinal)
			add_event(inquiry, slow, thread, event);
	}
}

static int compare_activities(const void *left, const void *right)
{
	const struct activity *a = *(const struct activity *const *)left;
	const struct activity *b = *(const struct activity *const *)right;

	if (a->is_inside != b->is_inside)
		return b->is_inside - a->is_inside;
	if (a->is_span != b->is_span)
		return b->is_span - a->is_span;
	if (a->samples->relevance != b->samples->relevance)
		return a->samples->relevance > b->samples->relevance ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void sort_activities(struct slow_span *slow)
{
	slow->sorted = must(calloc(slow->activities.count + 1, sizeof(*slow->sorted)));
	for (size_t i = 0; i < slow->activities.count; i++)
		slow->sorted[i] = slow->activities.records[i];
	qsort(slow->sorted, slow->activities.count, sizeof(*slow->sorted), compare_activities);
}

static void read_again(struct inquiry *inquiry, struct reader *reader)
{
	for (size_t i = 0; i < inquiry->slowest->count; i++) {
		const struct slow_span *slow = &inquiry->slowest->spans[i];

		if (!map_find(&inquiry->pids, &slow->pid, sizeof(slow->pid)))
			map_add(&inquiry->pids, &slow->pid, sizeof(slow->pid));
		if (slow->end_ordinal > inquiry->last_ordinal)
			inquiry->last_ordinal = slow->end_ordinal;
	}
	for (const struct record *record;
	     (record = reader_next(reader)) &&
	     (record->ordinal <= inquiry->last_ordinal || inquiry->noted_count);) {
		if (record->type && !pairing_feed(&inquiry->pairing, record) &&
		    is_watched(inquiry, record))
			on_event(inquiry, record);
	}
	pairing_finish(&inquiry->pairing);
	reader_hide_progress(reader);
}

static void inquiry_fini(struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->last_events.count; i++)
		text_fini(&((struct last_event *)inquiry->last_events.records[i])->payload);
	map_fini(&inquiry->last_events);
	map_fini(&inquiry->pids);
	text_fini(&inquiry->scratch);
	pairing_fini(&inquiry->pairing);
}

bool slowest_investigate(struct slowest *slowest, const struct query *options)
{
	static const struct span_handlers handlers = {on_begun, on_ended, on_never_ended, NULL};
	struct inquiry inquiry = {.slowest = slowest,
				  .as_json = options->as_json,
				  .last_events = {.record_size = sizeof(struct last_event)}};
	bool complete = true;

	if (!slowest->count)
		return true;
	slowest->reader = reader_open(options->trace);
	if (!slowest->reader)
		return false;
	reader_show_progress(slowest->reader);
	if (pairing_init(&inquiry.pairing, &handlers, reader_catalog(slowest->reader),
			 &options->span_rules, NULL))
		read_again(&inquiry, slowest->reader);
	inquiry_fini(&inquiry);
	for (size_t i = 0; i < slowest->count; i++) {
		complete = complete && slowest->spans[i].end_payload;
		sort_activities(&slowest->spans[i]);
	}
	if (!complete)
		cli_message("%s changed while it was read; stop its session first", options->trace);
	return complete;
}

void slowest_fini(struct slowest *slowest)
{
	for (struct slow_span *slow = slowest->spans; slow < slowest->spans + slowest->count;
	     slow++) {
		for (size_t i = 0; i < slow->activities.count; i++) {
			struct activity *activity = slow->activities.records[i];

			for (size_t j = 0; j < activity->sample_count; j++)
				free(activity->samples[j].payload);
		}
		map_fini(&slow->activities);
		free(slow->sorted);
		free(slow->self.payload);
		free(slow->end_payload);
	}
	free(slowest->spans);
	reader_close(slowest->reader);
}
