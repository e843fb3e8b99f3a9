/* What the processes of the slowest spans did meanwhile. */
#include "cli/analysis/slowest.h"

/* A thread's latest event. A lock is often taken just before others start to wait for it. */
struct last_event {
	const char *name;
	int64_t time_ns;
	uint64_t ordinal;
};

struct inquiry {
	struct pairing pairing;
	struct slow_span **waiting; /* the latest begin first */
	size_t waiting_count;
	struct slow_span **begun; /* the latest end first */
	size_t begun_count;
	struct last_event *last_events; /* by thread */
	size_t thread_count;
	struct text key;
};

static struct activity *look_up(struct inquiry *inquiry, struct slow_span *slow, const char *name,
				bool is_span, bool is_inside)
{
	struct text *key = &inquiry->key;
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

static inline void add_sample(struct inquiry *inquiry, struct slow_span *slow, const char *name,
			      bool is_span, const struct thread *thread,
			      const struct sample *sample)
{
	const bool is_inside = thread->idx == slow->thread_idx;
	struct activity *activity = slow->latest[is_inside];
	size_t idx;

	if (slow->latest_name[is_inside] != name) {
		slow->latest_name[is_inside] = name;
		activity = slow->latest[is_inside] =
			look_up(inquiry, slow, name, is_span, is_inside);
	}
	activity->count++;
	idx = activity->sample_count;
	if (idx < ACTIVITY_SAMPLES)
		activity->sample_count++;
	else if (sample->relevance <= activity->samples[--idx].relevance)
		return;
	for (; idx && activity->samples[idx - 1].relevance < sample->relevance; idx--)
		activity->samples[idx] = activity->samples[idx - 1];
	activity->samples[idx] = *sample;
}

/* The nearer an event is to the slow span's begin, the more it tells. */
static void add_event(struct inquiry *inquiry, struct slow_span *slow, const struct thread *thread)
{
	const struct last_event *event = &inquiry->last_events[thread->idx];
	const int64_t offset_ns = elapsed_ns(slow->self.begin_ns, event->time_ns);

	add_sample(inquiry, slow, event->name, false, thread,
		   &(struct sample){.ordinal = event->ordinal,
				    .begin_ns = event->time_ns,
				    .duration_ns = -1,
				    .relevance = offset_ns < 0 ? offset_ns : -offset_ns});
}

static void begin_slow_span(struct inquiry *inquiry, const struct thread *thread)
{
	struct slow_span *slow = inquiry->waiting[--inquiry->waiting_count];
	size_t idx = inquiry->begun_count++;

	for (; idx && inquiry->begun[idx - 1]->end.ordinal < slow->end.ordinal; idx--)
		inquiry->begun[idx] = inquiry->begun[idx - 1];
	inquiry->begun[idx] = slow;
	for (const struct thread *other = thread->process->threads; other; other = other->next) {
		const struct span *outermost = pairing_outermost(&inquiry->pairing, other);

		if (other != thread && outermost && other->idx < inquiry->thread_count &&
		    inquiry->last_events[other->idx].name &&
		    inquiry->last_events[other->idx].time_ns >= outermost->begin_ns)
			add_event(inquiry, slow, other);
	}
}

/* The longer a span overlaps the slow one, the more it tells. */
static void on_closed(struct pairing *pairing, struct span *span)
{
	struct inquiry *inquiry = CONTAINER_OF(pairing, struct inquiry, pairing);
	const bool is_paired = span->fate == SPAN_PAIRED;
	struct sample sample = {.ordinal = span->begin_ordinal,
				.begin_ns = span->begin_ns,
				.duration_ns = is_paired ? span->duration_ns : -1};

	for (size_t i = 0; span->begin_ordinal && i < inquiry->begun_count; i++) {
		struct slow_span *slow = inquiry->begun[i];
		const int64_t from_ns = elapsed_ns(slow->self.begin_ns, span->begin_ns);
		const int64_t to_ns =
			is_paired ? elapsed_ns(slow->self.begin_ns, span->end_ns) : INT64_MAX;

		if (slow->end.ordinal <= span->begin_ordinal)
			break;
		if (slow->process_idx != span->thread->process->idx ||
		    (slow->self.ordinal == span->begin_ordinal &&
		     !strcmp(slow->kind->name, span->kind->name)))
			continue;
		sample.relevance =
			elapsed_ns(from_ns < 0 ? 0 : from_ns,
				   to_ns < slow->self.duration_ns ? to_ns : slow->self.duration_ns);
		add_sample(inquiry, slow, span->kind->name, true, span->thread, &sample);
	}
}

static void on_event(struct inquiry *inquiry, const struct record *record)
{
	const struct thread *thread = record->thread;

	while (inquiry->thread_count <= thread->idx)
		APPEND(inquiry->last_events, inquiry->thread_count, (struct last_event){0});
	inquiry->last_events[thread->idx] =
		(struct last_event){record->type->name, record->time_ns, record->ordinal};
	for (size_t i = 0;
	     i < inquiry->begun_count && record->ordinal < inquiry->begun[i]->end.ordinal; i++) {
		if (inquiry->begun[i]->process_idx == thread->process->idx)
			add_event(inquiry, inquiry->begun[i], thread);
	}
}

/* Whether a span that may overlap a slow one is still open. */
static bool awaits_company(const struct inquiry *inquiry)
{
	const struct span *oldest = pairing_oldest(&inquiry->pairing);

	return oldest && oldest->begin_ordinal < inquiry->begun[0]->end.ordinal;
}

static void read_again(struct inquiry *inquiry, struct reader *reader)
{
	for (const struct record *record; (inquiry->waiting_count || awaits_company(inquiry)) &&
					  (record = reader_next(reader));) {
		if (!pairing_feed(&inquiry->pairing, record, false) && record->type &&
		    !record->type->switching)
			on_event(inquiry, record);
		while (inquiry->waiting_count && record->type &&
		       inquiry->waiting[inquiry->waiting_count - 1]->self.ordinal <=
			       record->ordinal)
			begin_slow_span(inquiry, record->thread);
	}
	pairing_finish(&inquiry->pairing);
}

static int compare_begins(const void *left, const void *right)
{
	const struct slow_span *a = *(struct slow_span *const *)left;
	const struct slow_span *b = *(struct slow_span *const *)right;

	return (a->self.ordinal < b->self.ordinal) - (a->self.ordinal > b->self.ordinal);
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

bool slowest_find_company(struct slowest *slowest, const struct query *options)
{
	static const struct span_handlers handlers = {.closed = on_closed};
	struct reader *reader = slowest->count ? reader_open(options->traces) : NULL;
	struct inquiry inquiry = {.waiting_count = slowest->count};

	if (!reader)
		return !slowest->count;
	inquiry.waiting = must(calloc(slowest->count, sizeof(*inquiry.waiting)));
	inquiry.begun = must(calloc(slowest->count, sizeof(*inquiry.begun)));
	for (size_t i = 0; i < slowest->count; i++)
		inquiry.waiting[i] = &slowest->spans[i];
	qsort(inquiry.waiting, slowest->count, sizeof(*inquiry.waiting), compare_begins);
	reader_show_progress(reader);
	if (pairing_init(&inquiry.pairing,
			 &(struct pairing_setup){&handlers, reader_catalog(reader),
						 &options->span_rules, NULL, options->traces}))
		read_again(&inquiry, reader);
	for (size_t i = 0; i < slowest->count; i++)
		sort_activities(&slowest->spans[i]);
	pairing_fini(&inquiry.pairing);
	reader_close(reader);
	free(inquiry.waiting);
	free(inquiry.begun);
	free(inquiry.last_events);
	text_fini(&inquiry.key);
	return true;
}
