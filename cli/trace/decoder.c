#include "cli/trace/decoder.h"

#include "cli/base/allocate.h"
#include "common/schema/bookkeeping.h"

/* It rounds as libbabeltrace2 does, so that both give an event the same time. */
static bool ticks_to_ns(uint64_t frequency, uint64_t ticks, int64_t *time_ns)
{
	const double scaled = 1e9 * (double)ticks / (double)frequency;

	if (scaled >= 0x1p63)
		return false;
	*time_ns = frequency == NS_PER_S ? (int64_t)ticks : (int64_t)scaled;
	return true;
}

bool decoder_time_ns(const struct decoder *decoder, uint64_t ticks, int64_t *time_ns)
{
	return ticks_to_ns(decoder->tsdl.frequency, ticks, time_ns) &&
	       !__builtin_add_overflow(*time_ns, decoder->offset_ns, time_ns);
}

static bool read_start(struct decoder *decoder, const char *text)
{
	struct tsdl *tsdl = &decoder->tsdl;
	const struct lttng_ust_schema_struct *contexts = &tsdl->contexts;
	const char *rest = tsdl_read_start(tsdl, text);
	int64_t part_ns;

	if (!rest || !ticks_to_ns(tsdl->frequency, tsdl->offset_ticks, &part_ns) ||
	    __builtin_mul_overflow(tsdl->offset_s, NS_PER_S, &decoder->offset_ns) ||
	    __builtin_add_overflow(decoder->offset_ns, part_ns, &decoder->offset_ns) ||
	    packed_shape_init(&decoder->context, &decoder->packing, contexts->fields,
			      contexts->field_count) != PACKED_SOUND) {
		decoder_fini(decoder);
		return false;
	}
	decoder->context_size = layout_fields_size(contexts->fields, contexts->field_count, false);
	decoder->text_off = rest - text;
	return true;
}

static bool add_type(struct decoder *decoder, uint32_t id,
		     const struct lttng_ust_schema_event *schema)
{
	const struct lttng_ust_schema_struct *contexts = &decoder->tsdl.contexts;
	struct decoded_type type = {
		.model = {.id = id, .name = schema->name, .loglevel = schema->loglevel},
		.schema = *schema};
	const enum packed_verdict verdict = packed_shape_init(
		&type.model.payload, &decoder->packing, schema->fields, schema->field_count);

	while (decoder->id_count <= id)
		APPEND(decoder->types, decoder->id_count, (struct decoded_type){0});
	if (verdict == PACKED_TOO_LARGE || decoder->types[id].steps) {
		shape_fini(&type.model.payload);
		return false;
	}
	type.steps = must(steps_create(contexts->fields, contexts->field_count, schema));
	type.fixed_size = steps_fixed_size(type.steps);
	type.is_hollow = verdict == PACKED_HOLLOW;
	type.is_bookkeeping = event_is_bookkeeping(schema->name);
	decoder->bookkeeping_bits |= (uint64_t)type.is_bookkeeping << id % 64;
	decoder->types[id] = type;
	APPEND(decoder->waiting_ids, decoder->waiting_count, id);
	return true;
}

bool decoder_read_metadata(struct decoder *decoder, const char *text)
{
	if (!decoder->text_off && !read_start(decoder, text))
		return false;
	while (text[decoder->text_off]) {
		struct lttng_ust_schema_event schema;
		uint32_t id;
		const char *rest =
			tsdl_read_block(&decoder->tsdl, text + decoder->text_off, &id, &schema);

		if (!rest || (schema.name && !add_type(decoder, id, &schema)))
			return false;
		decoder->text_off = rest - text;
	}
	return true;
}

static void publish_channel(struct decoder *decoder, struct catalog *catalog, const char *folder)
{
	const struct tsdl *tsdl = &decoder->tsdl;
	struct channel_type model = {.context = decoder->context,
				     .pid = ID_UNKNOWN,
				     .names = decoder->names,
				     .starts_midway = decoder->starts_midway,
				     .program = tsdl->command ? program_of_command(tsdl->command)
							      : NULL,
				     .folder = folder ? must(strdup(folder)) : NULL,
				     .host = tsdl->hostname ? must(strdup(tsdl->hostname)) : NULL,
				     .clock = {tsdl->frequency, decoder->offset_ns},
				     .is_recorded = tsdl->command};

	memcpy(model.uuid, tsdl->uuid, sizeof(model.uuid));
	decoder->channel = catalog_add_channel(catalog, model);
	decoder->context = (struct shape){0};
}

static void judge_plainness(const struct decoder *decoder, struct decoded_type *decoded)
{
	const struct event_type *type = decoded->type;

	decoded->has_plain_context = decoder->context_size == PLAIN_CONTEXT_SIZE &&
				     type->channel->procname_idx < 0 && !type->pid_ns &&
				     !type->names_process && !type->switching;
	if (decoded->has_plain_context && !decoded->is_hollow &&
	    decoded->fixed_size <= PLAIN_MAX_SIZE && decoder->tsdl.frequency == NS_PER_S)
		decoded->plain_size = decoded->fixed_size;
}

void decoder_publish(struct decoder *decoder, struct catalog *catalog, const char *folder)
{
	if (decoder->text_off && !decoder->channel)
		publish_channel(decoder, catalog, folder);
	for (size_t i = 0; i < decoder->waiting_count; i++) {
		struct decoded_type *type = &decoder->types[decoder->waiting_ids[i]];

		type->model.channel = decoder->channel;
		type->type = catalog_add_type(catalog, type->model, type->schema.model_uri);
		judge_plainness(decoder, type);
	}
	free(decoder->waiting_ids);
	decoder->waiting_ids = NULL;
	decoder->waiting_count = 0;
}

void decoder_fini(struct decoder *decoder)
{
	for (size_t i = 0; i < decoder->waiting_count; i++)
		shape_fini(&decoder->types[decoder->waiting_ids[i]].model.payload);
	for (size_t id = 0; id < decoder->id_count; id++)
		free(decoder->types[id].steps);
	free(decoder->waiting_ids);
	free(decoder->types);
	shape_fini(&decoder->context);
	packing_fini(&decoder->packing);
	tsdl_fini(&decoder->tsdl);
	*decoder = (struct decoder){0};
}

const char *cursor_check(const struct cursor *cursor, const struct decoder *decoder,
			 const struct ctf_packet_header *header)
{
	const struct ctf_packet_header *last = &cursor->packet;
	int64_t end_ns;

	if (header->magic != CTF_PACKET_MAGIC)
		return "a packet lacks the magic number";
	if (header->stream_id ||
	    memcmp(header->uuid, decoder->tsdl.uuid, sizeof(header->uuid)) != 0)
		return "a packet belongs to another trace";
	if ((header->content_bits | header->packet_bits) % 8 ||
	    header->content_bits / 8 < CTF_PACKET_HEADER_SIZE ||
	    header->content_bits > header->packet_bits)
		return "a packet has an impossible size";
	if (header->begin_time > header->end_time || header->begin_time < last->end_time ||
	    !decoder_time_ns(decoder, header->end_time, &end_ns))
		return "a packet's times are out of order or out of range";
	if (cursor->has_begun &&
	    (header->seq <= last->seq || header->lost_total < last->lost_total ||
	     header->stream_instance_id != last->stream_instance_id))
		return "a packet does not follow the one before";
	return NULL;
}

void cursor_enter(struct cursor *cursor, const struct ctf_packet_header *header)
{
	*cursor = (struct cursor){
		.time = header->begin_time,
		.packet = *header,
		.before = cursor->packet,
		.has_begun = true,
		.owes_lost_events = header->lost_total != cursor->packet.lost_total,
		.owes_lost_packets = cursor->has_begun && header->seq - cursor->packet.seq > 1};
}

static void set_loss(const struct cursor *cursor, const struct decoder *decoder, uint64_t begin,
		     int64_t end_ns, struct record *record)
{
	*record = (struct record){.time_ns = decoder_checked_ns(decoder, begin),
				  .cpu = cursor->has_begun ? (int64_t)cursor->packet.cpu_id
							   : ID_UNKNOWN,
				  .loss = {.channel = decoder->channel, .end_ns = end_ns}};
}

bool cursor_take_loss(struct cursor *cursor, const struct decoder *decoder, struct record *record)
{
	const struct ctf_packet_header *packet = &cursor->packet, *before = &cursor->before;

	if (cursor->owes_lost_events) {
		/* A first packet does not tell how many of the stream's losses were its own. */
		set_loss(cursor, decoder, before->magic ? before->end_time : packet->begin_time,
			 decoder_checked_ns(decoder, packet->end_time), record);
		record->loss.count = before->magic ? packet->lost_total - before->lost_total : 0;
		cursor->owes_lost_events = false;
		return true;
	}
	if (!cursor->owes_lost_packets)
		return false;
	set_loss(cursor, decoder, before->end_time, decoder_checked_ns(decoder, packet->begin_time),
		 record);
	record->loss.count = packet->seq - before->seq - 1;
	record->loss.of_packets = true;
	cursor->owes_lost_packets = false;
	return true;
}

void cursor_give_up(const struct cursor *cursor, const struct decoder *decoder, int64_t end_ns,
		    struct record *record)
{
	set_loss(cursor, decoder, cursor->time, end_ns, record);
	record->loss.of_packets = end_ns == INT64_MAX;
}

const unsigned char *decoder_skip_contexts(const struct decoder *decoder, const unsigned char *body,
					   const unsigned char *end)
{
	struct walk walk = {.at = body, .end = end};

	walk_skip_fields(&walk, decoder->tsdl.contexts.fields, decoder->tsdl.contexts.field_count);
	return walk.at;
}
