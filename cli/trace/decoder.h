/*
 * Turning the recorder's packets into records, whether they come from files or straight from the
 * rings. It trusts neither the metadata nor the packets.
 */
#ifndef CLI_TRACE_DECODER_H
#define CLI_TRACE_DECODER_H

#include "cli/trace/packed.h"
#include "cli/trace/source.h"
#include "cli/trace/tsdl.h"
#include "common/base/monotonic.h"
#include "common/ctf/format.h"
#include "common/schema/steps.h"

/* Of the usual contexts, vpid and vtid; and the largest body that counts as plain. */
#define PLAIN_CONTEXT_SIZE 8
#define PLAIN_MAX_SIZE 240

struct decoded_type {
	struct event_type model;
	const struct event_type *type; /* once it is in the catalog */
	struct lttng_ust_schema_event schema;
	struct step
		*steps; /* over the contexts and the payload; NULL for an ID that is not in use */
	uint32_t fixed_size;    /* of both, or LAYOUT_VARIABLE */
	uint32_t plain_size;    /* the same if cursor_take_plain() may take such an event, else 0 */
	bool has_plain_context; /* equal bytes there mean the same thread, and say no more */
	bool is_hollow;
	bool is_bookkeeping;
};

/* Starts as zeros. */
struct decoder {
	struct tsdl tsdl;
	struct packing packing;
	size_t text_off; /* up to which the metadata has been read */
	int64_t offset_ns;
	uint32_t context_size; /* or LAYOUT_VARIABLE */
	struct shape context;  /* until the catalog takes it */
	struct names *names;   /* for the catalog to take, where no folder has them; or NULL */
	bool starts_midway;    /* for its channel */
	const struct channel_type *channel;
	struct decoded_type *types; /* by ID */
	size_t id_count;
	uint64_t bookkeeping_bits; /* bit N % 64 for each such event's ID */
	uint32_t *waiting_ids;     /* for the catalog */
	size_t waiting_count;
};

/*
 * Takes in what the metadata has gained. The text ends with a NUL. False if some of it was left
 * because it is cut short or in another dialect; a later call tries that part again.
 */
bool decoder_read_metadata(struct decoder *decoder, const char *text);

/* Adds the types that have been read since the last call. `folder` may be NULL. */
void decoder_publish(struct decoder *decoder, struct catalog *catalog, const char *folder);

/* The catalog's types cannot be used after this. */
void decoder_fini(struct decoder *decoder);

/* False if the result does not fit. */
bool decoder_time_ns(const struct decoder *decoder, uint64_t ticks, int64_t *time_ns);

/* For a time within a packet that has passed the check. */
static inline int64_t decoder_checked_ns(const struct decoder *decoder, uint64_t ticks)
{
	int64_t time_ns = 0;

	if (likely(decoder->tsdl.frequency == NS_PER_S))
		return (int64_t)ticks + decoder->offset_ns;
	decoder_time_ns(decoder, ticks, &time_ns);
	return time_ns;
}

/* One stream's place among its packets. Starts as zeros. */
struct cursor {
	const unsigned char *at; /* the events that are at hand */
	const unsigned char *end;
	uint64_t time; /* of the last event */
	struct ctf_packet_header packet;
	struct ctf_packet_header before;
	bool has_begun;
	bool owes_lost_events;
	bool owes_lost_packets;
};

/* Returns what is wrong with the header of the stream's next packet, or NULL. */
const char *cursor_check(const struct cursor *cursor, const struct decoder *decoder,
			 const struct ctf_packet_header *header);

/* Moves on to a packet that has passed the check. The caller then supplies its events. */
void cursor_enter(struct cursor *cursor, const struct ctf_packet_header *header);

/* Gives a loss that the packet reports, as long as there is one. They come before its events. */
bool cursor_take_loss(struct cursor *cursor, const struct decoder *decoder, struct record *record);

/* Makes a record of events that cannot be read: from the last one until `end_ns`. */
void cursor_give_up(const struct cursor *cursor, const struct decoder *decoder, int64_t end_ns,
		    struct record *record);

enum decoding {
	DECODED,
	DECODING_SHORT, /* the bytes at hand hold no whole event */
	DECODING_UNKNOWN_ID,
	DECODING_BAD_TIME,
	DECODING_TOO_LARGE,
};

/* For contexts whose size varies, in an event that is whole. */
const unsigned char *decoder_skip_contexts(const struct decoder *decoder, const unsigned char *body,
					   const unsigned char *end);

/* Takes an event whatever its size. Several threads may do that with one decoder. */
static ALWAYS_INLINE enum decoding
cursor_take_bytes(struct cursor *cursor, const struct decoder *decoder, struct record *record)
{
	const size_t room = cursor->end - cursor->at;
	const struct ctf_event_header header = ctf_read_recorder(cursor->at, room, cursor->time);
	const unsigned char *body, *next, *payload;
	const struct decoded_type *type;

	if (unlikely(!header.size))
		return DECODING_SHORT;
	if (unlikely(header.id >= decoder->id_count || !decoder->types[header.id].type))
		return DECODING_UNKNOWN_ID;
	if (unlikely(header.time < cursor->time || header.time > cursor->packet.end_time))
		return DECODING_BAD_TIME;
	type = &decoder->types[header.id];
	body = cursor->at + header.size;
	next = type->fixed_size <= room - header.size ? body + type->fixed_size
						      : steps_skip(type->steps, body, cursor->end);
	if (unlikely(!next))
		return DECODING_SHORT;
	payload = likely(decoder->context_size != LAYOUT_VARIABLE)
			  ? body + decoder->context_size
			  : decoder_skip_contexts(decoder, body, next);
	record->payload = (struct value){&type->type->payload, (const struct field *)payload};
	record->context = (struct value){&decoder->channel->context, (const struct field *)body};
	record->type = type->type;
	record->time_ns = decoder_checked_ns(decoder, header.time);
	record->cpu = cursor->packet.cpu_id;
	cursor->time = header.time;
	cursor->at = next;
	return DECODED;
}

/*
 * The quick way for most events. It leaves those parts of the record as they are that an event
 * shares with the one before it in its packet. False if the event must be taken the long way.
 */
static ALWAYS_INLINE bool cursor_take_plain(struct cursor *cursor, const struct decoder *decoder,
					    struct record *record)
{
	const unsigned char *body = cursor->at;
	const struct decoded_type *type;
	struct ctf_event_header header;

	if (unlikely(cursor->end - body < CTF_LONGEST_HEADER + PLAIN_MAX_SIZE))
		return false;
	header = ctf_read_recorder(body, CTF_LONGEST_HEADER, cursor->time);
	if (unlikely(header.id >= decoder->id_count || header.time < cursor->time ||
		     header.time > cursor->packet.end_time))
		return false;
	type = &decoder->types[header.id];
	if (unlikely(!type->plain_size))
		return false;
	body += header.size;
	cursor->at = body + type->plain_size;
	cursor->time = header.time;
	record->time_ns = (int64_t)header.time + decoder->offset_ns;
	record->type = type->type;
	record->payload = (struct value){&type->type->payload,
					 (const struct field *)(body + PLAIN_CONTEXT_SIZE)};
	record->context.field = (const struct field *)body;
	return true;
}

/* Takes an event whose values can be shown, or else leaves the cursor before it. */
static ALWAYS_INLINE enum decoding
cursor_take_event(struct cursor *cursor, const struct decoder *decoder, struct record *record)
{
	const unsigned char *start = cursor->at;
	const enum decoding result = cursor_take_bytes(cursor, decoder, record);

	if (result != DECODED || likely(!decoder->types[record->type->id].is_hollow) ||
	    packed_is_modest(record->payload))
		return result;
	cursor->at = start;
	return DECODING_TOO_LARGE;
}

#endif
