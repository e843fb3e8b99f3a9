/*
 * A digest keeps what a reader needs to know of a packet to show the events after it: the names
 * of threads and libraries, and the ends of spans that the packet does not hold whole. It drops
 * ordinary events, and each begin that its own end follows with nothing left open in between. In
 * any doubt it keeps the event, which costs room but is never wrong.
 */
#include "cli/record/indexer.h"

#include <pthread.h>
#include <stdatomic.h>

#include "cli/analysis/span-kind.h"
#include "cli/trace/index.h"
#include "common/schema/bookkeeping.h"

/* A digest takes at most this share of its packet, but for a small allowance. */
#define DIGEST_SHARE 32
#define DIGEST_ALLOWANCE 512

/* A pause this long against the packet's time ends a stint: the thread may have run elsewhere. */
#define PAUSE_SHARE 64
#define BYTES_PER_PAUSE 4096

#define FRAME_CACHE_BITS 10
#define NONE UINT32_MAX

/* The fields by which the span engine may tie an end to its begin. */
static const char *const tie_names[] = {PROBE_FRAME_FIELD, "id", "addr"};

/* The names of the events that differ only in their suffix. */
struct stem {
	const char *names[2]; /* of a begin and an end */
	bool is_ambiguous;    /* there are more, or several IDs for one, as in PID namespaces */
};

/* What an event type means for a digest. */
struct part {
	const struct stem *stem; /* NULL unless it may begin or end a span */
	bool ends;
	bool is_always_kept;
	bool has_frame;
	int tie_idx; /* or -1 */
};

struct indexer {
	pthread_rwlock_t lock;
	struct text metadata;
	atomic_bool has_news; /* programs wait for a declaration, so it is read later */
	bool is_lost;
	struct decoder decoder;
	struct catalog catalog;
	struct part *parts; /* by the catalog's order */
	size_t part_count;
	struct map stems;
	uint64_t notable_ids; /* as in struct packet */
	int identity_idx[3];  /* the contexts that tell threads apart, or -1 */
};

struct indexer *indexer_create(void)
{
	struct indexer *indexer = must(calloc(1, sizeof(*indexer)));

	pthread_rwlock_init(&indexer->lock, NULL);
	indexer->stems.record_size = sizeof(struct stem);
	return indexer;
}

void indexer_declare(struct indexer *indexer, const char *text, size_t size)
{
	const size_t known = indexer->metadata.length;

	pthread_rwlock_wrlock(&indexer->lock);
	text_add_bytes(&indexer->metadata, text + known, size - known);
	indexer->has_news = true;
	pthread_rwlock_unlock(&indexer->lock);
}

static struct part part_of(struct indexer *indexer, const struct event_type *type)
{
	struct part part = {.is_always_kept = event_is_bookkeeping(type->name), .tie_idx = -1};
	const size_t length = span_stem_length(type->name, &part.ends);
	struct stem *stem;

	if (!length || part.is_always_kept)
		return part;
	stem = map_find(&indexer->stems, type->name, length)
		       ?: map_add(&indexer->stems, type->name, length);
	stem->is_ambiguous |= stem->names[part.ends] != NULL;
	stem->names[part.ends] = type->name;
	part.stem = stem;
	for (size_t i = 0; i < ARRAY_SIZE(tie_names) && part.tie_idx < 0; i++) {
		part.tie_idx = shape_member(&type->payload, tie_names[i]);
		part.has_frame = !i && part.tie_idx >= 0;
	}
	return part;
}

static void read_news(struct indexer *indexer)
{
	const struct channel_type *channel;

	indexer->has_news = false;
	indexer->is_lost =
		!decoder_read_metadata(&indexer->decoder, text_string(&indexer->metadata));
	decoder_publish(&indexer->decoder, &indexer->catalog, NULL);
	channel = indexer->decoder.channel;
	if (indexer->is_lost)
		return;
	indexer->identity_idx[0] = channel->tid_idx;
	indexer->identity_idx[1] = channel->pid_idx;
	indexer->identity_idx[2] = shape_member(&channel->context, "pid_ns");
	while (indexer->part_count < indexer->catalog.count) {
		const struct event_type *type = indexer->catalog.types[indexer->part_count];
		const struct part part = part_of(indexer, type);

		if (part.stem || part.is_always_kept || channel->procname_idx >= 0)
			indexer->notable_ids |= packet_id_bit(type->id);
		APPEND(indexer->parts, indexer->part_count, part);
	}
}

struct event {
	const unsigned char *body; /* NULL once it is dropped */
	const unsigned char *end;
	uint64_t time;
	uint64_t tie;
	const struct stem *stem;
	uint32_t id;
	uint32_t below_idx; /* the thread's open begin before this one, or NONE */
	bool is_pinned;
};

/* A thread, as far as one packet shows it. */
struct runner {
	struct stint stint; /* the present one */
	uint64_t name;
	uint32_t top_idx; /* its innermost open begin, or NONE */
};

struct digest {
	const struct indexer *indexer;
	struct event *events;
	size_t count;
	size_t capacity; /* past which there will be no digest */
	bool has_overflowed;
	struct text *out; /* takes each stint when it ends */
	uint32_t stint_count;
	size_t pauses_left;
	uint64_t pause;
	struct map runners;
	struct runner *runner; /* of the last event */
	/*
	 * An entry tells the span engine that an earlier call with its frame was abandoned. So it
	 * may go only if the last call with that frame is known to have returned.
	 */
	uint64_t returned[1 << FRAME_CACHE_BITS];
};

static NOINLINE uint64_t hash_member(const struct lttng_ust_schema_field *fields, int idx,
				     const unsigned char *at, const unsigned char *end)
{
	struct walk walk = {.at = at, .end = end};

	walk_skip_fields(&walk, fields, idx);
	at = walk.at;
	walk_skip_field(&walk, &fields[idx]);
	if (fields[idx].kind == LTTNG_UST_KIND_INTEGER)
		return read_unsigned(at, fields[idx].size);
	return map_hash(at, walk.at - at);
}

/* Equal for equal values. Unlike value_member(), it changes nothing that threads share. */
static ALWAYS_INLINE uint64_t member_bits(const struct lttng_ust_schema_field *fields, int idx,
					  struct value parent, const unsigned char *end)
{
	const unsigned char *at = (const unsigned char *)parent.field;
	const struct shape *shape;

	if (idx < 0)
		return 0;
	shape = &parent.shape->children[idx];
	return shape->has_off && shape->is_in_place ? read_unsigned(at + shape->off, shape->size)
						    : hash_member(fields, idx, at, end);
}

static NOINLINE void end_stint(struct digest *digest, const struct runner *runner)
{
	text_add_bytes(digest->out, &runner->stint, sizeof(runner->stint));
	digest->stint_count++;
}

static struct runner fresh_runner(uint64_t thread, uint64_t time)
{
	return (struct runner){.stint = {thread, time, time}, .top_idx = NONE};
}

static NOINLINE struct runner *find_runner(struct digest *digest, uint64_t thread, uint64_t time)
{
	struct runner *runner = map_find(&digest->runners, &thread, sizeof(thread));

	if (!runner) {
		runner = map_add(&digest->runners, &thread, sizeof(thread));
		*runner = fresh_runner(thread, time);
	}
	return runner;
}

/* Finds the event's thread, and pins the event if it gives the thread a name. */
static struct runner *follow_thread(struct digest *digest, struct value context,
				    struct event *event)
{
	const struct indexer *indexer = digest->indexer;
	const struct lttng_ust_schema_field *fields = indexer->decoder.tsdl.contexts.fields;
	const uint64_t thread =
		member_bits(fields, indexer->identity_idx[0], context, event->end) +
		(member_bits(fields, indexer->identity_idx[1], context, event->end) << 22) +
		(member_bits(fields, indexer->identity_idx[2], context, event->end) << 44);
	const uint64_t name =
		member_bits(fields, indexer->decoder.channel->procname_idx, context, event->end);
	struct runner *runner = digest->runner;

	if (!runner || runner->stint.thread != thread)
		runner = digest->runner = find_runner(digest, thread, event->time);
	if (event->time - runner->stint.last_time > digest->pause && digest->pauses_left) {
		digest->pauses_left--;
		end_stint(digest, runner);
		*runner = fresh_runner(thread, event->time);
	}
	runner->stint.last_time = event->time;
	event->is_pinned |= name != runner->name;
	runner->name = name;
	return runner;
}

/* Returns whether the frame was marked as returned before. */
static bool mark_frame(struct digest *digest, const struct runner *runner,
		       const struct event *event, bool has_returned)
{
	const uint64_t tag =
		(event->tie + ((uintptr_t)event->stem << 16) + (runner->stint.first_time << 32)) *
		UINT64_C(0x9e3779b97f4a7c15);
	uint64_t *slot = &digest->returned[tag >> (64 - FRAME_CACHE_BITS)];
	const bool had_returned = *slot == tag;

	*slot = has_returned ? tag : ~tag;
	return had_returned;
}

static void keep(struct digest *digest, const struct event *event)
{
	if (digest->count < digest->capacity)
		digest->events[digest->count++] = *event;
	else
		digest->has_overflowed = true;
}

static void take_end(struct digest *digest, struct runner *runner, const struct event *end)
{
	struct event *begin = runner->top_idx == NONE ? NULL : &digest->events[runner->top_idx];
	const bool pairs = runner->top_idx != NONE && begin->stem == end->stem &&
			   begin->tie == end->tie && !end->stem->is_ambiguous;

	runner->top_idx = pairs ? begin->below_idx : NONE;
	if (!pairs || begin->is_pinned || end->is_pinned)
		keep(digest, end);
	else if (begin == &digest->events[digest->count - 1])
		digest->count--;
	else
		begin->body = NULL;
}

static void take_event(struct digest *digest, const struct record *record,
		       const struct cursor *cursor)
{
	const struct indexer *indexer = digest->indexer;
	const struct part *part = &indexer->parts[record->type->idx];
	struct event event = {.body = (const unsigned char *)record->context.field,
			      .end = cursor->at,
			      .time = cursor->time,
			      .stem = part->stem,
			      .id = record->type->id,
			      .is_pinned = part->is_always_kept};
	struct runner *runner = NULL;

	if (part->stem || indexer->decoder.channel->procname_idx >= 0)
		runner = follow_thread(digest, record->context, &event);
	if (digest->has_overflowed)
		return;
	if (!runner || !part->stem) {
		if (event.is_pinned)
			keep(digest, &event);
		return;
	}
	event.tie = member_bits(indexer->decoder.types[event.id].schema.fields, part->tie_idx,
				record->payload, event.end);
	if (part->has_frame && !mark_frame(digest, runner, &event, part->ends))
		event.is_pinned |= !part->ends;
	if (part->ends) {
		take_end(digest, runner, &event);
		return;
	}
	event.below_idx = runner->top_idx;
	runner->top_idx = digest->count;
	keep(digest, &event);
}

/* Returns its size, or INDEX_NO_DIGEST if it would pass `most` bytes. */
static uint32_t write_digest(const struct digest *digest, uint64_t time, size_t most,
			     struct text *out)
{
	const size_t start_off = out->length;

	for (size_t i = 0; i < digest->count && out->length - start_off <= most; i++) {
		const struct event *event = &digest->events[i];
		unsigned char room[CTF_LONGEST_HEADER], *end = room + sizeof(room), *header;

		if (!event->body)
			continue;
		header = ctf_prepend_recorder(end, event->id, event->time, event->time - time);
		text_add_bytes(out, header, end - header);
		text_add_bytes(out, event->body, event->end - event->body);
		time = event->time;
	}
	if (!digest->has_overflowed && out->length - start_off <= most)
		return out->length - start_off;
	out->length = start_off;
	return INDEX_NO_DIGEST;
}

static void add_digest(const struct indexer *indexer, const struct packet *packet,
		       const struct ctf_packet_header *header, struct index_entry *entry,
		       struct text *out)
{
	const size_t most = packet->size / DIGEST_SHARE + DIGEST_ALLOWANCE;
	const size_t capacity = most / CTF_COMPACT_SIZE;
	struct digest digest = {.indexer = indexer,
				.events = must(reallocarray(NULL, capacity, sizeof(struct event))),
				.capacity = capacity,
				.out = out,
				.pauses_left = packet->size / BYTES_PER_PAUSE,
				.pause = (packet->end - packet->begin) / PAUSE_SHARE,
				.runners.record_size = sizeof(struct runner)};
	struct cursor cursor = {0};
	struct record record;

	cursor_enter(&cursor, header);
	cursor.at = packet->events;
	cursor.end = packet->events + packet->size;
	while (cursor_take_bytes(&cursor, &indexer->decoder, &record) == DECODED)
		take_event(&digest, &record, &cursor);
	for (size_t i = 0; i < digest.runners.count; i++)
		end_stint(&digest, digest.runners.records[i]);
	entry->stint_count = digest.stint_count;
	entry->digest_size = write_digest(&digest, packet->begin, most, out);
	map_fini(&digest.runners);
	free(digest.events);
}

struct text indexer_entry(struct indexer *indexer, const struct packet *packet,
			  const struct ctf_packet_header *header, uint64_t packet_off)
{
	struct index_entry entry = {.packet_off = packet_off};
	struct text out = {0};

	if (indexer->has_news) {
		pthread_rwlock_wrlock(&indexer->lock);
		read_news(indexer);
		pthread_rwlock_unlock(&indexer->lock);
	}
	pthread_rwlock_rdlock(&indexer->lock);
	if (!indexer->is_lost) {
		text_add_bytes(&out, &entry, sizeof(entry));
		if (packet->id_bits & indexer->notable_ids)
			add_digest(indexer, packet, header, &entry, &out);
		memcpy(out.bytes, &entry, sizeof(entry));
		index_seal(&out, header);
	}
	pthread_rwlock_unlock(&indexer->lock);
	return out;
}
