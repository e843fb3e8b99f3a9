#include "cli/analysis/slowest.h"

#include "cli/base/message.h"
#include "cli/trace/render.h"

void slowest_init(struct slowest *slowest, size_t limit)
{
	*slowest = (struct slowest){.limit = limit, .least_ns = limit ? -1 : INT64_MAX};
	slowest->spans = must(calloc(limit + 1, sizeof(*slowest->spans)));
}

void slowest_add(struct slowest *slowest, const struct span *span)
{
	const uint64_t ordinal =
		span->end_ordinal > span->begin_ordinal ? span->end_ordinal : span->begin_ordinal;
	size_t idx = slowest->count;

	while (idx && slowest->spans[idx - 1].self.duration_ns < span->duration_ns)
		idx--;
	/* The array has a spare place, for the one that drops out. */
	memmove(&slowest->spans[idx + 1], &slowest->spans[idx],
		(slowest->count - idx) * sizeof(*slowest->spans));
	slowest->spans[idx] = (struct slow_span){
		.kind = span->kind,
		.thread_idx = span->thread->idx,
		.process_idx = span->thread->process->idx,
		.self = {.ordinal = span->begin_ordinal,
			 .begin_ns = span->begin_ns,
			 .duration_ns = span->duration_ns},
		.end = {.ordinal = span->end_ordinal},
		.split = span->split,
		.activities = {.record_size = sizeof(struct activity)},
	};
	slowest->last_ordinal = ordinal;
	slowest->count += slowest->count < slowest->limit;
	if (slowest->count == slowest->limit)
		slowest->least_ns = slowest->spans[slowest->count - 1].self.duration_ns;
}

const struct slow_span *slowest_find(const struct slowest *slowest, const struct span *span)
{
	for (size_t i = 0; span->duration_ns >= slowest->least_ns && i < slowest->count; i++) {
		const struct slow_span *slow = &slowest->spans[i];

		if (slow->self.ordinal == span->begin_ordinal &&
		    !strcmp(slow->kind->name, span->kind->name))
			return slow;
	}
	return NULL;
}

struct wanted {
	struct sample **samples;
	size_t count;
};

static void list_samples(struct slow_span *slow, struct wanted *wanted)
{
	APPEND(wanted->samples, wanted->count, &slow->self);
	APPEND(wanted->samples, wanted->count, &slow->end);
	for (size_t i = 0; i < slow->activities.count; i++) {
		struct activity *activity = slow->activities.records[i];

		for (size_t j = 0; j < activity->sample_count; j++)
			APPEND(wanted->samples, wanted->count, &activity->samples[j]);
	}
}

static int compare_ordinals(const void *left, const void *right)
{
	const struct sample *a = *(struct sample *const *)left, *b = *(struct sample *const *)right;

	return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

static void fill(struct sample *sample, const struct record *record, bool as_json)
{
	struct text text = {0};

	(as_json ? render_json_payload : render_payload)(&text, record);
	sample->payload = must(strdup(text_string(&text)));
	text.length = 0;
	(as_json ? thread_add_json : render_thread)(&text, record->thread);
	sample->thread = must(strdup(text_string(&text)));
	text_fini(&text);
}

bool slowest_fetch(struct slowest *slowest, const struct query *options)
{
	struct reader *reader = slowest->count ? reader_open(options->traces) : NULL;
	struct wanted wanted = {0};
	size_t done = 0;

	if (!reader)
		return !slowest->count;
	for (size_t i = 0; i < slowest->count; i++)
		list_samples(&slowest->spans[i], &wanted);
	qsort(wanted.samples, wanted.count, sizeof(*wanted.samples), compare_ordinals);
	slowest->origin_ns = reader_origin_ns(reader);
	reader_show_progress(reader);
	for (const struct record *record; done < wanted.count && (record = reader_next(reader));) {
		while (done < wanted.count && wanted.samples[done]->ordinal == record->ordinal &&
		       record->type)
			fill(wanted.samples[done++], record, options->as_json);
	}
	reader_close(reader);
	free(wanted.samples);
	if (done < wanted.count)
		cli_message("%s changed while it was read; stop its session first", options->trace);
	return done == wanted.count;
}

void slowest_fini(struct slowest *slowest)
{
	struct wanted all = {0};

	for (size_t i = 0; i < slowest->count; i++)
		list_samples(&slowest->spans[i], &all);
	for (size_t i = 0; i < all.count; i++) {
		free(all.samples[i]->payload);
		free(all.samples[i]->thread);
	}
	for (size_t i = 0; i < slowest->count; i++) {
		map_fini(&slowest->spans[i].activities);
		free(slowest->spans[i].sorted);
	}
	free(all.samples);
	free(slowest->spans);
}
