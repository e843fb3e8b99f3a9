#include "cli/analysis/span.h"

#include "cli/analysis/fingerprint.h"
#include "cli/analysis/functions.h"
#include "cli/analysis/gaps.h"
#include "cli/analysis/lane.h"
#include "cli/analysis/survey.h"

#define BUCKET_BITS 16

/* How many spans with one key an end looks through for its own thread's. */
#define MAX_SEARCH 1024

/* How early an end may be stamped: on another thread, and on another CPU of the same thread. */
#define HAND_OVER_SLACK_NS 10000
#define MIGRATION_SLACK_NS 1000

bool pairing_init(struct pairing *pairing, const struct pairing_setup *setup)
{
	*pairing =
		(struct pairing){.handlers = *setup->handlers,
				 .setup = *setup,
				 .buckets = must(calloc(1 << BUCKET_BITS, sizeof(struct span *))),
				 .functions = functions_create(&pairing->kinds)};
	CDS_INIT_LIST_HEAD(&pairing->open);
	CDS_INIT_LIST_HEAD(&pairing->early);
	waits_update(pairing);
	return span_kinds_init(&pairing->kinds, setup->catalog, setup->rules, setup->selection);
}

static ALWAYS_INLINE struct span_key key_of(const struct role *role, const struct record *record)
{
	struct span_key key = {role->kind, (uintptr_t)record->thread, 0};

	if (role->tie_idx >= 0)
		key.value = fingerprint(value_member(record->payload, role->tie_idx));
	else if (key.kind->tie == TIE_KEY)
		key.value = field_ref_fingerprint(&key.kind->key, record);
	if (key.kind->tie >= TIE_FRAME)
		key.scope = key.kind->tie == TIE_KEY ? 0 : (uintptr_t)record->thread->process;
	return key;
}

static ALWAYS_INLINE bool has_key(const struct span *span, struct span_key key)
{
	return span->key.value == key.value && span->key.kind == key.kind &&
	       span->key.scope == key.scope;
}

/* In a bucket, the newest comes first. */
static ALWAYS_INLINE struct span **bucket_of(const struct pairing *pairing, struct span_key key)
{
	const uint64_t bits = key.value + (key.scope << 20) + ((uintptr_t)key.kind << 9);

	return &pairing->buckets[bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static ALWAYS_INLINE void file(struct pairing *pairing, struct span *span)
{
	struct span **bucket = bucket_of(pairing, span->key);

	span->next_in_bucket = *bucket;
	span->link_in_bucket = bucket;
	if (*bucket)
		(*bucket)->link_in_bucket = &span->next_in_bucket;
	*bucket = span;
}

static ALWAYS_INLINE void unfile(struct span *span)
{
	*span->link_in_bucket = span->next_in_bucket;
	if (span->next_in_bucket)
		span->next_in_bucket->link_in_bucket = span->link_in_bucket;
}

/* The first span with the key, from this one on in its bucket, that waits for an end or a begin. */
static ALWAYS_INLINE struct span *find_from(struct span *span, struct span_key key, bool has_begin)
{
	while (span && !(has_key(span, key) && !span->begin_ordinal != has_begin))
		span = span->next_in_bucket;
	return span;
}

/* Takes a span out of all lists but its thread's stack. */
static ALWAYS_INLINE void withdraw(struct pairing *pairing, struct span *span)
{
	unfile(span);
	cds_list_del(&span->in_all);
	pairing->open_count--;
	if (span->lane) {
		cds_list_del(&span->in_lane);
		span->kind->open_count--;
	}
}

static ALWAYS_INLINE void release(struct pairing *pairing, struct span *span, enum span_fate fate)
{
	span->fate = fate;
	pairing->fates[fate] += span->is_selected;
	if (pairing->handlers.closed)
		pairing->handlers.closed(pairing, span);
	if (unlikely(span->note || span->end_note)) {
		free(span->note);
		free(span->end_note);
		span->note = span->end_note = NULL;
	}
	span->next_in_bucket = pairing->spare;
	pairing->spare = span;
}

static void give_up(struct pairing *pairing, struct span *span, enum span_fate fate)
{
	withdraw(pairing, span);
	if (span->is_stacked)
		lane_unnest(pairing, span);
	release(pairing, span, span->was_left ? SPAN_ABANDONED : fate);
}

static struct span *oldest_of(const struct cds_list_head *list)
{
	return list->next == list ? NULL : cds_list_entry(list->next, struct span, in_all);
}

static struct span *oldest_waiting(const struct pairing *pairing)
{
	return oldest_of(&pairing->early) ?: oldest_of(&pairing->open);
}

/* Makes it a span with neither event yet, which is filed under its key but in no list. */
static ALWAYS_INLINE void prepare(struct pairing *pairing, struct span *span,
				  const struct role *role, struct span_key key,
				  const struct record *record)
{
	span->kind = key.kind;
	span->thread = record->thread;
	span->begin_ordinal = span->end_ordinal = 0;
	span->is_selected = span->changes_thread = span->is_nested = false;
	span->is_stacked = span->is_doubtful = span->was_left = span->lacks_shared = false;
	span->parent = NULL;
	span->tally = NULL;
	span->calls = NULL;
	span->cpu = record->cpu;
	span->children_ns = 0;
	span->key = key;
	span->lane = NULL;
	span->gaps = role->gaps;
	file(pairing, span);
	pairing->open_count++;
}

static ALWAYS_INLINE struct span *create(struct pairing *pairing, const struct role *role,
					 struct span_key key, const struct record *record)
{
	struct span *span;

	if (unlikely(pairing->open_count == SPAN_MAX_OPEN) && (span = oldest_waiting(pairing)))
		give_up(pairing, span, SPAN_CROWDED);
	span = pairing->spare;
	if (likely(span))
		pairing->spare = span->next_in_bucket;
	else
		span = must(calloc(1, sizeof(*span)));
	prepare(pairing, span, role, key, record);
	if (unlikely(key.kind->tie == TIE_FUNCTION) && role->tie_idx >= 0)
		span->kind = functions_kind(pairing->functions, key.kind, record->thread->process,
					    key.value);
	return span;
}

static ALWAYS_INLINE void meet(struct pairing *pairing, struct span *span,
			       const struct record *record, bool is_end)
{
	*(is_end ? &span->end_ns : &span->begin_ns) = record->time_ns;
	*(is_end ? &span->end_ordinal : &span->begin_ordinal) = record->ordinal;
	if (is_end)
		span->end_thread = record->thread;
	span->is_selected |= pairing->is_selected;
	if (unlikely(pairing->has_switches))
		waits_meet(pairing, span, record, is_end);
	if (unlikely(pairing->handlers.met))
		pairing->handlers.met(pairing, span, record, is_end);
}

static ALWAYS_INLINE uint64_t shared_print(const struct role *role, const struct record *record,
					   size_t idx)
{
	return fingerprint(value_member(record->payload, role->shared_idx[idx]));
}

static ALWAYS_INLINE void keep_shared(struct span *span, const struct role *role,
				      const struct record *record)
{
	for (size_t i = 0; i < role->kind->shared_count; i++)
		span->shared[i] = shared_print(role, record, i);
}

static ALWAYS_INLINE void compare_shared(const struct span *span, const struct role *role,
					 const struct record *record)
{
	for (size_t i = 0; i < role->kind->shared_count; i++) {
		struct shared_field *field = &role->kind->shared[i];
		const uint64_t print = shared_print(role, record, i);
		uint64_t difference;

		if (print == span->shared[i])
			continue;
		difference = scramble(print) - scramble(span->shared[i]);
		field->disagreements++;
		field->balance += role->ends ? difference : -difference;
	}
}

static ALWAYS_INLINE void close_pair(struct pairing *pairing, struct span *span)
{
	struct span_kind *kind = span->kind;
	int64_t self_ns;

	span->duration_ns = span->end_ns > span->begin_ns
				    ? elapsed_ns(span->begin_ns, span->end_ns) & INT64_MAX
				    : 0;
	span->counted_ns = span->duration_ns;
	if (span->is_selected && (kind->open_count || covers_reach(&kind->covers, span->begin_ns)))
		span->counted_ns = span_count_once(span, &kind->covers);
	self_ns = span->duration_ns > span->children_ns ? span->duration_ns - span->children_ns : 0;
	span->self_ns = self_ns < span->counted_ns ? self_ns : span->counted_ns;
	if (span->parent)
		span->parent->children_ns += span->duration_ns;
	if (unlikely(pairing->has_switches))
		waits_close(span);
	kind->has_paired = true;
	release(pairing, span, SPAN_PAIRED);
}

static bool was_stamped_early(const struct span *end, const struct record *begin)
{
	const int64_t lead_ns = elapsed_ns(end->end_ns, begin->time_ns);

	if (end->thread != begin->thread)
		return lead_ns <= HAND_OVER_SLACK_NS;
	return end->cpu != begin->cpu && lead_ns <= MIGRATION_SLACK_NS;
}

/* Gives up the ends that have waited too long, and pairs the oldest that was waiting for this. */
static NOINLINE bool meet_early_end(struct pairing *pairing, const struct role *role,
				    struct span_key key, const struct record *record)
{
	struct span *span, *found = NULL;
	int budget = MAX_SEARCH;

	while ((span = oldest_of(&pairing->early)) &&
	       elapsed_ns(span->end_ns, record->time_ns) > HAND_OVER_SLACK_NS)
		give_up(pairing, span, SPAN_ALONE);
	for (span = *bucket_of(pairing, key); span && budget--; span = span->next_in_bucket) {
		if (has_key(span, key) && !span->begin_ordinal && was_stamped_early(span, record))
			found = span;
	}
	if (!found)
		return false;
	withdraw(pairing, found);
	found->changes_thread = found->thread != record->thread;
	found->thread = record->thread;
	found->lane = lane_of(pairing, record->thread);
	found->is_nested = !found->changes_thread;
	found->parent = found->is_nested ? lane_top(found->lane) : NULL;
	compare_shared(found, role, record);
	meet(pairing, found, record, false);
	found->end_ns = found->begin_ns;
	close_pair(pairing, found);
	return true;
}

static ALWAYS_INLINE void open_span(struct pairing *pairing, struct span *span, struct lane *lane)
{
	span->lane = lane;
	span->kind->open_count++;
	cds_list_add_tail(&span->in_all, &pairing->open);
	cds_list_add_tail(&span->in_lane, &lane->open);
	lane_push(span);
}

static ALWAYS_INLINE void begin(struct pairing *pairing, const struct role *role, struct lane *lane,
				const struct record *record)
{
	const struct span_key key = key_of(role, record);
	struct span *span;

	if (unlikely(oldest_of(&pairing->early)) && meet_early_end(pairing, role, key, record))
		return;
	/* No two calls in progress share a frame. */
	if (key.kind->tie == TIE_FRAME && (span = find_from(*bucket_of(pairing, key), key, true)))
		give_up(pairing, span, SPAN_ABANDONED);
	span = create(pairing, role, key, record);
	open_span(pairing, span, lane);
	keep_shared(span, role, record);
	meet(pairing, span, record, false);
	if (unlikely(gaps_hold(role->gaps, record->time_ns)))
		give_up(pairing, span, SPAN_IN_GAP);
}

/* Keys often repeat between processes: take the thread's own, else the process's, else any. */
static struct span *choose(const struct pairing *pairing, struct span_key key,
			   const struct thread *thread)
{
	struct span *best = NULL;
	int budget = MAX_SEARCH;

	for (struct span *span = find_from(*bucket_of(pairing, key), key, true); span && budget--;
	     span = find_from(span->next_in_bucket, key, true)) {
		if (span->thread == thread)
			return span;
		if (!best || span->thread->process == thread->process ||
		    best->thread->process != thread->process)
			best = span;
	}
	return best;
}

/* Files again the open spans of kinds that no longer pair by a field. */
static void refile(struct pairing *pairing)
{
	struct span *span;

	cds_list_for_each_entry (span, &pairing->open, in_all) {
		if (span->key.kind->tie != TIE_THREAD || span->key.scope == (uintptr_t)span->thread)
			continue;
		unfile(span);
		span->key = (struct span_key){span->key.kind, (uintptr_t)span->thread, 0};
		span->lacks_shared = true;
		file(pairing, span);
	}
}

/* An end's ID is that of no open span. Either its begin is missing, or IDs mean something else. */
static void check_ids(struct pairing *pairing, const struct role *role)
{
	struct span_kind *kind = role->kind;
	const bool had_gap = gaps_have_begun(role->gaps);

	if (!pairing->survey && pairing->setup.traces)
		pairing->survey = survey_open(pairing->setup.traces, pairing->setup.rules);
	if (pairing->survey)
		span_kind_judge_ids(kind, survey_ids_match_up(pairing->survey, kind, had_gap));
	else if (!had_gap && !kind->has_paired)
		span_kind_judge_ids(kind, false);
	if (kind->ids_differ)
		refile(pairing);
}

static NOINLINE struct span *search(struct pairing *pairing, const struct role *role,
				    struct span_key *key, const struct record *record)
{
	struct span_kind *kind = role->kind;
	struct span *span;

	/* The fast helper's exits do not say of which function they are. */
	if (kind->tie == TIE_FUNCTION && role->tie_idx < 0) {
		const struct lane *lane = lane_of(pairing, record->thread);

		for (span = lane_top(lane); span && span->key.kind != kind;)
			span = lane_span_at(lane, span->in_stack.prev);
		return span;
	}
	span = choose(pairing, *key, record->thread);
	if (span || kind->tie != TIE_ID || kind->ids_are_checked || !kind->open_count)
		return span;
	check_ids(pairing, role);
	*key = key_of(role, record);
	return choose(pairing, *key, record->thread);
}

static bool agrees(const struct span *span, const struct role *role, const struct record *record)
{
	for (size_t i = 0; i < role->kind->shared_count; i++) {
		if (span->shared[i] != shared_print(role, record, i))
			return false;
	}
	return role->kind->shared_count;
}

/*
 * The innermost span began in this very tick on another CPU, so it may have begun after this end.
 * Only the fields can tell. Failing that, it and the span around it are both in doubt.
 */
static NOINLINE struct span *break_tie(struct span *innermost, const struct role *role,
				       const struct record *record)
{
	struct span *outer = find_from(innermost->next_in_bucket, innermost->key, true);
	int budget = MAX_SEARCH;

	if (!outer)
		return innermost;
	for (struct span *span = innermost; span && budget--;
	     span = find_from(span->next_in_bucket, span->key, true)) {
		if (agrees(span, role, record))
			return span;
	}
	innermost->is_doubtful = outer->is_doubtful = true;
	return innermost;
}

/*
 * An end with no begin waits for one that was stamped late. After a gap it does not: such ends are
 * then expected, and the next begin may well have their key.
 */
static NOINLINE void end_unpaired(struct pairing *pairing, const struct role *role,
				  struct span_key key, const struct record *record,
				  struct span *unfit)
{
	const enum span_fate fate = unfit && unfit->is_doubtful ? SPAN_UNORDERED : SPAN_IN_GAP;
	struct span *span;

	if (unfit)
		give_up(pairing, unfit, fate);
	span = create(pairing, role, key, record);
	cds_list_add_tail(&span->in_all, &pairing->early);
	keep_shared(span, role, record);
	meet(pairing, span, record, true);
	if (unfit || gaps_have_begun(role->gaps) || gaps_hold(role->gaps, record->time_ns))
		give_up(pairing, span, fate);
}

static ALWAYS_INLINE bool crosses_gap(const struct span *span, const struct role *role,
				      const struct record *end)
{
	return span->begin_ns < role->gaps->last_end_ns ||
	       end->time_ns > role->gaps->whole_until_ns;
}

/* The span at the top of a thread's stack ends there. */
static ALWAYS_INLINE void nest(struct span *span, const struct lane *lane)
{
	lane_pop(span);
	span->is_nested = true;
	span->parent = lane_top(lane);
}

static ALWAYS_INLINE void end(struct pairing *pairing, const struct role *role, struct lane *lane,
			      const struct record *record)
{
	struct span_key key = key_of(role, record);
	struct span *span = lane_top(lane);

	if (unlikely(!span || !has_key(span, key)))
		span = search(pairing, role, &key, record);
	if (unlikely(span && span->begin_ns == record->time_ns && span->cpu != record->cpu) &&
	    key.kind->tie <= TIE_FUNCTION)
		span = break_tie(span, role, record);
	if (unlikely(!span || span->is_doubtful || crosses_gap(span, role, record))) {
		end_unpaired(pairing, role, key, record, span);
		return;
	}
	span->was_left = false;
	span->changes_thread = span->lane != lane;
	if (unlikely(span->is_stacked && span != lane_top(lane)))
		(span->changes_thread ? lane_unnest : lane_uncross)(pairing, span);
	if (likely(span->is_stacked))
		nest(span, lane);
	withdraw(pairing, span);
	if (!span->lacks_shared)
		compare_shared(span, role, record);
	meet(pairing, span, record, true);
	close_pair(pairing, span);
}

static NOINLINE void take_loss(struct pairing *pairing, const struct record *record)
{
	struct gaps *gaps = gaps_of(&pairing->gaps, record->loss.channel);
	struct span *span, *next;

	pairing->has_losses = true;
	waits_take_loss(pairing, gaps);
	if (record->loss.end_ns > gaps->last_end_ns)
		gaps->last_end_ns = record->loss.end_ns;
	cds_list_for_each_entry_safe (span, next, &pairing->open, in_all) {
		if (span->gaps == gaps)
			give_up(pairing, span, SPAN_IN_GAP);
	}
	while ((span = oldest_of(&pairing->early)))
		give_up(pairing, span, SPAN_ALONE);
}

static bool find_spot(const struct role *role, int idx, struct spot *spot)
{
	const struct shape *member = idx < 0 ? NULL : &role->type->payload.children[idx];

	*spot = (struct spot){0};
	if (member && member->has_off && member->is_in_place && member->bits == 8 * member->size &&
	    member->size >= 4)
		*spot = (struct spot){member->off, member->size, member->kind == SHAPE_SIGNED};
	return !member || spot->size;
}

/* A plain role is its event's only concern, and needs only integers that are easy to find. */
static NOINLINE void judge(struct pairing *pairing, struct role *role)
{
	const struct span_kind *kind = role->kind;

	role->gaps = gaps_of(&pairing->gaps, role->type->channel);
	role->is_judged = true;
	role->is_plain = role == pairing->kinds.roles[role->type->idx] && !role->next &&
			 !kind->is_in_channels && kind->tie != TIE_KEY &&
			 kind->tie != TIE_FUNCTION && !role->type->maps_object &&
			 !role->type->switching && find_spot(role, role->tie_idx, &role->tie_spot);
	for (size_t i = 0; i < kind->shared_count; i++)
		role->is_plain &= find_spot(role, role->shared_idx[i], &role->shared_spots[i]);
}

static NOINLINE bool feed(struct pairing *pairing, const struct record *record, bool is_selected)
{
	const struct event_type *type = record->type;
	struct role *role;
	struct lane *lane;

	if (unlikely(!type)) {
		take_loss(pairing, record);
		return false;
	}
	if (unlikely(type->idx >= pairing->kinds.type_count)) {
		waits_update(pairing);
		span_kinds_update(&pairing->kinds);
		refile(pairing);
	}
	if (unlikely(type->switching))
		waits_take_switch(pairing, record, is_selected);
	if (unlikely(type->maps_object))
		functions_learn(pairing->functions, record);
	role = pairing->kinds.roles[type->idx];
	if (!role)
		return false;
	lane = lane_of(pairing, record->thread);
	if (unlikely(role->kind->is_in_channels) && lane_hears_echo(lane, record)) {
		pairing->echo_count++;
		return true;
	}
	pairing->is_selected = is_selected;
	for (; role; role = role->next) {
		if (unlikely(!role->is_judged))
			judge(pairing, role);
		if (role->ends)
			end(pairing, role, lane, record);
		else
			begin(pairing, role, lane, record);
	}
	return true;
}

/* The same as its fingerprint. */
static ALWAYS_INLINE uint64_t read_spot(const struct record *record, struct spot spot)
{
	const unsigned char *at = (const unsigned char *)record->payload.field + spot.off;

	if (spot.size == sizeof(uint64_t))
		return read_unsigned(at, sizeof(uint64_t));
	return spot.is_signed ? (uint64_t)(int32_t)read_unsigned(at, sizeof(uint32_t))
			      : read_unsigned(at, sizeof(uint32_t));
}

static ALWAYS_INLINE struct span_key plain_key(const struct role *role, const struct record *record)
{
	if (!role->tie_spot.size)
		return (struct span_key){role->kind, (uintptr_t)record->thread, 0};
	return (struct span_key){role->kind, (uintptr_t)record->thread->process,
				 read_spot(record, role->tie_spot)};
}

/* These two do what feed() would for a plain role, and leave to it whatever is unusual. */
static NOINLINE bool begin_plainly(struct pairing *pairing, const struct record *record,
				   bool is_selected, const struct role *role, struct lane *lane)
{
	const struct span_key key = plain_key(role, record);
	struct span *span = pairing->spare;

	if (unlikely(!span || pairing->open_count == SPAN_MAX_OPEN || oldest_of(&pairing->early) ||
		     gaps_hold(role->gaps, record->time_ns) ||
		     (*bucket_of(pairing, key) && key.kind->tie == TIE_FRAME)))
		return feed(pairing, record, is_selected);
	pairing->spare = span->next_in_bucket;
	prepare(pairing, span, role, key, record);
	open_span(pairing, span, lane);
	for (size_t i = 0; i < key.kind->shared_count; i++)
		span->shared[i] = read_spot(record, role->shared_spots[i]);
	pairing->is_selected = is_selected;
	meet(pairing, span, record, false);
	return true;
}

static NOINLINE bool end_plainly(struct pairing *pairing, const struct record *record,
				 bool is_selected, const struct role *role, struct lane *lane)
{
	struct span *span = lane_top(lane);

	if (unlikely(!span || !has_key(span, plain_key(role, record)) || span->is_doubtful ||
		     span->begin_ns == record->time_ns || crosses_gap(span, role, record)))
		return feed(pairing, record, is_selected);
	for (size_t i = 0; i < role->kind->shared_count; i++) {
		if (span->shared[i] != read_spot(record, role->shared_spots[i]))
			return feed(pairing, record, is_selected);
	}
	span->was_left = false;
	nest(span, lane);
	withdraw(pairing, span);
	pairing->is_selected = is_selected;
	meet(pairing, span, record, true);
	close_pair(pairing, span);
	return true;
}

bool pairing_feed(struct pairing *pairing, const struct record *record, bool is_selected)
{
	const struct event_type *type = record->type;
	const struct role *role;
	struct lane *lane;

	if (unlikely(!type || type->idx >= pairing->kinds.type_count))
		return feed(pairing, record, is_selected);
	role = pairing->kinds.roles[type->idx];
	if (!role && !type->maps_object && !type->switching)
		return false;
	if (unlikely(!role || !role->is_plain || record->thread->idx >= pairing->lane_count ||
		     !(lane = pairing->lanes[record->thread->idx])))
		return feed(pairing, record, is_selected);
	return role->ends ? end_plainly(pairing, record, is_selected, role, lane)
			  : begin_plainly(pairing, record, is_selected, role, lane);
}

const struct span *pairing_oldest(const struct pairing *pairing)
{
	return oldest_of(&pairing->open);
}

void pairing_finish(struct pairing *pairing)
{
	for (struct span *span; (span = oldest_waiting(pairing));)
		give_up(pairing, span,
			span->gaps->whole_until_ns == INT64_MAX ? SPAN_ALONE : SPAN_IN_GAP);
}

static void free_spares(struct span *span)
{
	for (struct span *next; span; span = next) {
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it has a span leave a list twice. */
		next = span->next_in_bucket;
		free(span);
	}
}

void pairing_fini(struct pairing *pairing)
{
	pairing->handlers = (struct span_handlers){0};
	pairing_finish(pairing);
	free_spares(pairing->spare);
	while (pairing->lane_count)
		free(pairing->lanes[--pairing->lane_count]);
	free(pairing->lanes);
	free(pairing->buckets);
	map_fini(&pairing->gaps);
	survey_close(pairing->survey);
	functions_destroy(pairing->functions);
	span_kinds_fini(&pairing->kinds);
}
