#include "cli/record/trigger.h"

#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/record/firings.h"
#include "cli/record/keeper.h"

/* Of all the packets that wait, and of those among them that have been looked at. */
#define MEMORY_LIMIT (UINT64_C(256) << 20)
#define READ_LIMIT (UINT64_C(192) << 20)

#define RECORDS_PER_TURN 32768

/* How long past its limit an open span may delay the writing of what fired after it began. */
#define PATIENCE_NS (60 * NS_PER_S)

/* A begin whose end the program forgets looks like a hang, so only this many are kept. */
#define MAX_UNENDED 10

/* A type of event, or a kind of span. */
struct watch {
	uint64_t mask;       /* with a bit for each condition that names it */
	int64_t harmless_ns; /* the longest of a kind that has fired none of them, or -1 */
};

struct watches {
	struct watch *items; /* by its index */
	size_t count;
};

struct trigger {
	struct sink sink;
	const struct options *options;
	struct queue *queue;
	pthread_t thread;
	uint32_t *finished_cpus;
	size_t finished_count;
	/* The thread's own. */
	struct reader *reader;
	struct words rules;
	struct pairing pairing;
	struct keeper keeper;
	struct firings *firings; /* by condition */
	struct watches events;
	struct watches spans;
	bool watches_events;
	bool watches_spans;
	int64_t now_ns;
	uint64_t let_go_ordinal; /* spans that began no later are not waited for */
	bool has_shrunk;
	int64_t least_window_ns; /* since it has */
	uint64_t cut_count;      /* of spans that fired when their start was gone */
};

static struct trigger *trigger_of(struct sink *sink)
{
	return CONTAINER_OF(sink, struct trigger, sink);
}

static bool declare(struct sink *sink, const char *text, size_t size)
{
	queue_declare(trigger_of(sink)->queue, text, size);
	return sink->next->ops->declare(sink->next, text, size);
}

static bool write_packet(struct sink *sink, const struct packet *packet)
{
	queue_write(trigger_of(sink)->queue, packet);
	return true;
}

static void finish(struct sink *sink, uint32_t cpu)
{
	APPEND(trigger_of(sink)->finished_cpus, trigger_of(sink)->finished_count, cpu);
}

static void annotate(struct sink *sink, const char *lines, size_t size)
{
	queue_annotate(trigger_of(sink)->queue, lines, size);
	sink->next->ops->annotate(sink->next, lines, size);
}

static bool is_awaited(struct sink *sink)
{
	return sink->next;
}

static void advance(struct sink *sink, uint64_t time)
{
	queue_advance(trigger_of(sink)->queue, time);
}

static const struct sink_ops ops = {.declare = declare,
				    .write = write_packet,
				    .finish = finish,
				    .annotate = annotate,
				    .is_awaited = is_awaited,
				    .advance = advance};

static NOINLINE void learn_names(struct trigger *trigger)
{
	const struct options *options = trigger->options;
	const struct span_kinds *kinds = &trigger->pairing.kinds;

	while (trigger->events.count < kinds->catalog->count) {
		const struct event_type *type = kinds->catalog->types[trigger->events.count];
		uint64_t mask = 0;

		for (size_t i = 0; i < options->trigger_count; i++)
			mask |= (uint64_t)condition_names_event(&options->triggers[i], type) << i;
		APPEND(trigger->events.items, trigger->events.count, (struct watch){mask, -1});
	}
	while (trigger->spans.count < kinds->count) {
		const struct span_kind *kind = kinds->items[trigger->spans.count];
		uint64_t mask = 0;

		for (size_t i = 0; i < options->trigger_count; i++)
			mask |= (uint64_t)condition_names_span(&options->triggers[i], kind) << i;
		APPEND(trigger->spans.items, trigger->spans.count, (struct watch){mask, -1});
	}
}

static inline uint64_t mask_of(struct trigger *trigger, const struct watches *watches, size_t idx)
{
	if (unlikely(idx >= watches->count))
		learn_names(trigger);
	return watches->items[idx].mask;
}

static NOINLINE void fire(struct trigger *trigger, struct firings *firings, struct firing firing)
{
	const int64_t window_ns = trigger->options->window_ns;
	const int64_t kept_ns = firing.lacks_end ? 0 : MAX(firing.duration_ns, 0);
	const int64_t first_ns = keeper_add_window(
		&trigger->keeper,
		(struct stretch){firing.time_ns - window_ns, firing.time_ns + kept_ns + window_ns});

	trigger->cut_count += first_ns > firing.time_ns && !firing.lacks_end;
	firings_add(firings, firing);
}

/* Keeps the start of a span that has passed its limit, and whose end will not be waited for. */
static void let_go(struct trigger *trigger, const struct span *span)
{
	const int64_t age_ns = elapsed_ns(span->begin_ns, trigger->now_ns);

	for (uint64_t mask = mask_of(trigger, &trigger->spans, span->kind->idx); mask;
	     mask &= mask - 1) {
		struct firings *firings = &trigger->firings[__builtin_ctzll(mask)];

		if (age_ns >= firings->condition->least_ns && firings->unended_count < MAX_UNENDED)
			fire(trigger, firings,
			     (struct firing){span->kind->name, span->thread, span->begin_ns, age_ns,
					     true});
	}
}

static NOINLINE void judge_span(struct trigger *trigger, const struct span *span)
{
	bool has_fired = false;

	if (span->fate != SPAN_PAIRED) {
		if (span->begin_ordinal > trigger->let_go_ordinal && span->fate != SPAN_ABANDONED)
			let_go(trigger, span);
		return;
	}
	for (uint64_t mask = mask_of(trigger, &trigger->spans, span->kind->idx); mask;
	     mask &= mask - 1) {
		struct firings *firings = &trigger->firings[__builtin_ctzll(mask)];

		firings->has_seen_span = true;
		firings->longest_ns = MAX(firings->longest_ns, span->duration_ns);
		if (span->duration_ns < firings->condition->least_ns)
			continue;
		has_fired = true;
		fire(trigger, firings,
		     (struct firing){span->kind->name, span->thread, span->begin_ns,
				     span->duration_ns, false});
	}
	if (!has_fired)
		trigger->spans.items[span->kind->idx].harmless_ns = span->duration_ns;
}

/* Nearly every span is shorter than one that has been judged, and has not fired. */
static void on_closed(struct pairing *pairing, struct span *span)
{
	struct trigger *trigger = CONTAINER_OF(pairing, struct trigger, pairing);
	const size_t idx = span->kind->idx;

	if (span->fate != SPAN_PAIRED || idx >= trigger->spans.count ||
	    span->duration_ns > trigger->spans.items[idx].harmless_ns)
		judge_span(trigger, span);
}

static ALWAYS_INLINE void take(struct trigger *trigger, const struct record *record)
{
	trigger->now_ns = record->time_ns;
	if (trigger->watches_spans)
		pairing_feed(&trigger->pairing, record, false);
	if (!trigger->watches_events || !record->type)
		return;
	for (uint64_t mask = mask_of(trigger, &trigger->events, record->type->idx); unlikely(mask);
	     mask &= mask - 1) {
		struct firings *firings = &trigger->firings[__builtin_ctzll(mask)];
		const struct lttng_ust_ctl_filter *filter = firings->condition->filter;

		if (!filter || expression_accepts(filter, record))
			fire(trigger, firings,
			     (struct firing){record->type->name, record->thread, record->time_ns,
					     -1, false});
	}
}

/* The oldest open span that may yet fire, and by how much it has passed its limit; or NULL. */
static const struct span *find_awaited(struct trigger *trigger, int64_t *excess_ns)
{
	const struct span *span;

	cds_list_for_each_entry (span, &trigger->pairing.open, in_all) {
		uint64_t mask = mask_of(trigger, &trigger->spans, span->kind->idx);
		int64_t least_ns = INT64_MAX;

		if (!mask || span->begin_ordinal <= trigger->let_go_ordinal || span->was_left)
			continue;
		for (; mask; mask &= mask - 1)
			least_ns = MIN(least_ns,
				       trigger->options->triggers[__builtin_ctzll(mask)].least_ns);
		*excess_ns = elapsed_ns(span->begin_ns, trigger->now_ns) - least_ns;
		return span;
	}
	return NULL;
}

/* Returns false if that brings no relief. */
static bool shrink_window(struct trigger *trigger, int64_t end_ns, int64_t awaited_ns)
{
	const uint64_t size = queue_read_size(trigger->queue);
	const int64_t window_ns = MAX(elapsed_ns(end_ns, awaited_ns), 0);

	if (!trigger->has_shrunk || window_ns < trigger->least_window_ns)
		trigger->least_window_ns = window_ns;
	trigger->has_shrunk = true;
	keeper_settle(&trigger->keeper, end_ns, trigger->now_ns);
	return queue_read_size(trigger->queue) < size;
}

/* Passes on what is decided, and then makes room. Returns whether there is more to do. */
static bool settle(struct trigger *trigger)
{
	struct keeper *keeper = &trigger->keeper;
	int64_t excess_ns = -1, end_ns;
	const struct span *span = find_awaited(trigger, &excess_ns);
	const int64_t awaited_ns = span ? span->begin_ns : trigger->now_ns;

	keeper_settle(keeper, awaited_ns - trigger->options->window_ns - 1, trigger->now_ns);
	if (excess_ns < PATIENCE_NS || !keeper_has_waiting_window(keeper)) {
		if (queue_read_size(trigger->queue) <= READ_LIMIT ||
		    !keeper_oldest_in_memory(keeper, &end_ns))
			return false;
		/* A window gives way to the limit, but a long span waits on disk. */
		if (!span || (end_ns < awaited_ns && excess_ns < 0))
			return shrink_window(trigger, end_ns, awaited_ns);
		if (keeper_spill(keeper))
			return true;
		if (end_ns < awaited_ns)
			return shrink_window(trigger, end_ns, awaited_ns);
	}
	if (span) {
		let_go(trigger, span);
		trigger->let_go_ordinal = span->begin_ordinal;
	}
	return span;
}

static enum source_step take_turn(struct trigger *trigger)
{
	enum source_step step = SOURCE_RECORD;
	const struct record *record;

	for (int i = 0; i < RECORDS_PER_TURN && step != SOURCE_AGAIN && step != SOURCE_END; i++) {
		step = reader_step(trigger->reader, &record);
		if (likely(step == SOURCE_RECORD))
			take(trigger, record);
	}
	if (step != SOURCE_RECORD && step != SOURCE_NEW_TYPE)
		trigger->now_ns = MAX(trigger->now_ns, queue_reached_ns(trigger->queue));
	return step;
}

static void *decide(void *argument)
{
	static const struct span_handlers handlers = {.closed = on_closed};
	struct trigger *trigger = argument;

	pairing_init(&trigger->pairing,
		     &(struct pairing_setup){.handlers = &handlers,
					     .catalog = reader_catalog(trigger->reader),
					     .rules = &trigger->rules});
	for (enum source_step step; (step = take_turn(trigger)) != SOURCE_END;) {
		while (trigger->now_ns > 0 && settle(trigger))
			;
		if (step == SOURCE_AGAIN)
			queue_await_news(trigger->queue);
	}
	span_kinds_update(&trigger->pairing.kinds);
	pairing_finish(&trigger->pairing);
	keeper_finish(&trigger->keeper, trigger->now_ns);
	return NULL;
}

struct trigger *trigger_start(const struct options *options, struct sink *next, int folder_fd)
{
	struct trigger *trigger = must(calloc(1, sizeof(*trigger)));

	trigger->sink.ops = &ops;
	trigger->sink.next = next;
	uuid_copy(trigger->sink.uuid, next->uuid);
	trigger->options = options;
	trigger->queue = queue_create((struct queue_setup){
		.limit = MEMORY_LIMIT, .keeps = true, .starts_midway = options->pid_count});
	trigger->reader = queue_open_reader(trigger->queue);
	keeper_init(&trigger->keeper, trigger->queue, next, folder_fd);
	trigger->firings = must(calloc(options->trigger_count, sizeof(*trigger->firings)));
	for (size_t i = 0; i < options->trigger_count; i++) {
		trigger->firings[i].condition = &options->triggers[i];
		*(options->triggers[i].is_span ? &trigger->watches_spans
					       : &trigger->watches_events) = true;
		if (strchr(options->triggers[i].name, ','))
			words_add(&trigger->rules, strdup(options->triggers[i].name));
	}
	errno = pthread_create(&trigger->thread, NULL, decide, trigger);
	if (errno)
		cli_message("cannot start the thread of --trigger: %m");
	return errno ? NULL : trigger;
}

struct sink *trigger_sink(struct trigger *trigger)
{
	return &trigger->sink;
}

void trigger_finish(struct trigger *trigger, struct totals *totals)
{
	const struct keeper *keeper = &trigger->keeper;

	queue_close(trigger->queue);
	pthread_join(trigger->thread, NULL);
	for (size_t i = 0; i < trigger->finished_count; i++)
		trigger->sink.next->ops->finish(trigger->sink.next, trigger->finished_cpus[i]);
	totals->events -= keeper->left_out + keeper->unwritten_count;
	totals->left_out += keeper->left_out;
	totals->lost_unwritten += keeper->unwritten_count;
	totals->lost += keeper->unwritten_count;
}

bool trigger_report(const struct trigger *trigger)
{
	const struct options *options = trigger->options;
	const uint64_t left_out = trigger->keeper.left_out;
	struct text least = {0};
	bool is_matched = true;

	for (size_t i = 0; i < options->trigger_count; i++) {
		if (!firings_check(&trigger->firings[i], &trigger->pairing.kinds))
			is_matched = false;
		else if (!options->quiet)
			firings_list(&trigger->firings[i]);
	}
	if (left_out && !options->quiet)
		cli_message("%s event%s outside the windows, and left out", grouped(left_out).text,
			    left_out == 1 ? " was" : "s were");
	text_add_duration(&least, trigger->least_window_ns);
	if (trigger->has_shrunk)
		cli_message("the window before a trigger shrank to as little as %s, to stay within "
			    "the limit of %s of memory; record fewer events, with -e or --filter",
			    text_string(&least), byte_size(MEMORY_LIMIT).text);
	text_fini(&least);
	if (trigger->cut_count)
		cli_message("%s span%s too long to be kept from the start",
			    grouped(trigger->cut_count).text,
			    trigger->cut_count == 1 ? " was" : "s were");
	return is_matched;
}
