/* The blocks of a trace's metadata. doc/trace-format.md describes what they declare. */
#include <lttng/ust-ctl-metadata.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uuid/uuid.h>

#include "common/base/monotonic.h"
#include "common/ctf/format.h"
#include "common/ctf/names.h"
#include "common/schema/contexts.h"
#include "common/schema/schema.h"
#include "liblttng-ust-ctl/metadata/fields.h"

struct lttng_ust_ctl_metadata {
	struct declarations known;
	size_t complete_size; /* of the text, up to the last whole event */
	uint64_t used_ids[CTF_ID_LIMIT / 64];
};

static void write_time(struct buffer *out, unsigned int depth, unsigned int bits, const char *clock,
		       const char *name)
{
	tsdl_indent(out, depth);
	tsdl_printf(out, "integer { size = %u; align = %d; map = clock.%s.value; } %s;\n", bits,
		    bits % 8 ? 1 : 8, clock, name);
}

struct header_field {
	const char *name;
	unsigned int size, count;
	bool is_time;
};

#define HEADER_FIELD(member, name, count, is_time) \
	{#name, sizeof(((struct ctf_packet_header *)NULL)->member) / (count), count, is_time},

/* Each list ends with a field that has no name. */
static const struct header_field packet_header[] = {CTF_PACKET_HEADER_FIELDS(HEADER_FIELD){0}};
static const struct header_field packet_context[] = {CTF_PACKET_CONTEXT_FIELDS(HEADER_FIELD){0}};

static void write_packet_part(struct buffer *out, const char *part,
			      const struct header_field *field, const char *clock)
{
	tsdl_printf(out, "\tpacket.%s := struct {\n", part);
	for (; field->name; field++) {
		if (field->is_time) {
			write_time(out, 2, 8 * field->size, clock, field->name);
			continue;
		}
		tsdl_printf(out, "\t\tinteger { size = %u; align = 8; } %s", 8 * field->size,
			    field->name);
		if (field->count > 1)
			tsdl_printf(out, "[%u]", field->count);
		tsdl_add(out, ";\n");
	}
	tsdl_add(out, "\t};\n");
}

static void write_trace(struct buffer *out, const struct lttng_ust_ctl_metadata_info *info)
{
	char uuid[UUID_STR_LEN];

	uuid_unparse_lower(info->uuid, uuid);
	tsdl_add(out, "/* CTF 1.8 */\n\ntrace {\n\tmajor = 1;\n\tminor = 8;\n");
	tsdl_attribute(out, "uuid", uuid);
	tsdl_add(out, "\tbyte_order = le;\n");
	write_packet_part(out, "header", packet_header, info->clock_name);
	tsdl_add(out, "};\n\n");
}

/* Readers go by these names to choose workarounds, and to resolve addresses. */
static void write_environment(struct buffer *out, const struct lttng_ust_ctl_metadata_info *info)
{
	tsdl_add(out, "env {\n"
		      "\tdomain = \"ust\";\n"
		      "\ttracer_name = \"lttng-ust\";\n"
		      "\ttracer_major = 2;\n"
		      "\ttracer_minor = 13;\n");
	tsdl_add(out, "\tarchitecture_bit_width = 64;\n");
	tsdl_attribute(out, "hostname", info->hostname);
	tsdl_attribute(out, "command", info->command);
	tsdl_add(out, "};\n\n");
}

static void write_clock(struct buffer *out, const struct lttng_ust_ctl_metadata_info *info)
{
	const __int128 frequency = info->clock_frequency;
	const __int128 ticks = info->wall_time.tv_sec * frequency +
			       info->wall_time.tv_nsec * frequency / NS_PER_S - info->clock_value;
	/* Readers want a remainder that is not negative, also for an origin before the Epoch. */
	const __int128 remainder = (ticks % frequency + frequency) % frequency;

	tsdl_add(out, "clock {\n");
	tsdl_attribute(out, "name", info->clock_name);
	tsdl_attribute(out, "uuid", info->clock_uuid);
	tsdl_attribute(out, "description", info->clock_description);
	tsdl_printf(out,
		    "\tfreq = %" PRIu64 ";\n"
		    "\toffset_s = %" PRId64 ";\n"
		    "\toffset = %" PRIu64 ";\n"
		    "\tabsolute = true;\n"
		    "};\n\n",
		    info->clock_frequency, (int64_t)((ticks - remainder) / frequency),
		    (uint64_t)remainder);
}

/* Babeltrace 1.5 looks for the variant under the name `v`. */
static void write_event_header(struct buffer *out, const char *clock)
{
	tsdl_printf(out,
		    "\tevent.header := struct {\n"
		    "\t\tenum : integer { size = %d; align = 1; } {\n"
		    "\t\t\theartbeat_32 = %d, heartbeat_64 = %d, compact = %d ... %d\n"
		    "\t\t} id;\n"
		    "\t\tvariant <id> {\n",
		    CTF_COMPACT_ID_BITS, CTF_HEARTBEAT_32, CTF_HEARTBEAT_64, CTF_COMPACT_FIRST_ID,
		    CTF_COMPACT_ID_LIMIT - 1);
	for (unsigned int bits = 32; bits <= 64; bits += 32) {
		tsdl_add(out, "\t\t\tstruct {\n"
			      "\t\t\t\tinteger { size = 16; align = 8; } id;\n");
		write_time(out, 4, bits, clock, "timestamp");
		tsdl_printf(out, "\t\t\t} heartbeat_%u;\n", bits);
	}
	tsdl_add(out, "\t\t\tstruct {\n");
	write_time(out, 4, CTF_COMPACT_TIME_BITS, clock, "timestamp");
	tsdl_add(out, "\t\t\t} compact;\n"
		      "\t\t} v;\n"
		      "\t} align(8);\n");
}

/* No event has these IDs, but `babeltrace2 --debug-info` aborts unless IDs count from 0. */
static void write_static_ids(struct buffer *out)
{
	static const char *const names[CTF_COMPACT_FIRST_ID] = {
		"set_id",     "set_format", "heartbeat_32", "heartbeat_64",
		"reserved_4", "reserved_5", "reserved_6",   "reserved_7"};

	for (int id = 0; id < CTF_COMPACT_FIRST_ID; id++)
		tsdl_printf(out,
			    "event {\n\tname = \"" LTTNG_UST_CTL_METADATA_STATIC_PREFIX "%s\";\n"
			    "\tid = %d;\n\tstream_id = 0;\n\tfields := struct {\n\t};\n};\n\n",
			    names[id], id);
}

static int write_stream(struct declarations *known, const struct lttng_ust_ctl_metadata_info *info)
{
	struct arena arena = {0};
	const struct lttng_ust_schema_field *contexts =
		contexts_as_fields(&arena, info->contexts, info->context_count);
	struct buffer block = {0};

	if (!contexts) {
		arena_fini(&arena);
		return -EINVAL;
	}
	tsdl_add(&block, "stream {\n\tid = 0;\n");
	write_packet_part(&block, "context", packet_context, info->clock_name);
	write_event_header(&block, info->clock_name);
	if (info->context_count) {
		tsdl_add(&block, "\tevent.context := struct {\n");
		fields_write(known, &block, contexts, info->context_count, 2);
		tsdl_add(&block, "\t};\n");
	}
	tsdl_add(&block, "};\n\n");
	write_static_ids(&block);
	tsdl_take(&known->text, &block);
	arena_fini(&arena);
	return known->text.failed ? -ENOMEM : 0;
}

static bool has_valid_clock(const struct lttng_ust_ctl_metadata_info *info)
{
	return info->clock_name && strlen(info->clock_name) <= LTTNG_UST_MAX_NAME_LENGTH &&
	       ctf_is_free_word(info->clock_name) &&
	       (!info->clock_uuid || !uuid_parse(info->clock_uuid, (uuid_t){0})) &&
	       info->clock_frequency > 0 && info->clock_frequency <= INT64_MAX;
}

int lttng_ust_ctl_metadata_create(const struct lttng_ust_ctl_metadata_info *info,
				  struct lttng_ust_ctl_metadata **metadata)
{
	struct lttng_ust_ctl_metadata *created;
	int result;

	if (info->struct_size < sizeof(*info) || !has_valid_clock(info))
		return -EINVAL;
	created = calloc(1, sizeof(*created));
	if (!created)
		return -ENOMEM;
	write_trace(&created->known.text, info);
	write_environment(&created->known.text, info);
	write_clock(&created->known.text, info);
	result = write_stream(&created->known, info);
	if (result) {
		lttng_ust_ctl_metadata_destroy(created);
		return result;
	}
	created->complete_size = created->known.text.size;
	*metadata = created;
	return 0;
}

void lttng_ust_ctl_metadata_destroy(struct lttng_ust_ctl_metadata *metadata)
{
	if (!metadata)
		return;
	declarations_fini(&metadata->known);
	free(metadata);
}

int lttng_ust_ctl_metadata_add_event(struct lttng_ust_ctl_metadata *metadata, uint32_t id,
				     const struct lttng_ust_schema_event *schema)
{
	const uint64_t id_bit = UINT64_C(1) << id % 64;
	struct buffer block = {0};

	if (id < CTF_COMPACT_FIRST_ID || id >= CTF_ID_LIMIT)
		return -ERANGE;
	if (metadata->used_ids[id / 64] & id_bit)
		return -EEXIST;
	if (schema_check(schema))
		return -EINVAL;
	tsdl_add(&block, "event {\n");
	tsdl_attribute(&block, "name", schema->name);
	tsdl_printf(&block, "\tid = %" PRIu32 ";\n\tstream_id = 0;\n\tloglevel = %" PRId32 ";\n",
		    id, schema->loglevel);
	if (schema->model_uri && schema->model_uri[0])
		tsdl_attribute(&block, "model.emf.uri", schema->model_uri);
	tsdl_add(&block, "\tfields := struct {\n");
	fields_write(&metadata->known, &block, schema->fields, schema->field_count, 2);
	tsdl_add(&block, "\t};\n};\n\n");
	tsdl_take(&metadata->known.text, &block);
	if (metadata->known.text.failed)
		return -ENOMEM;
	metadata->used_ids[id / 64] |= id_bit;
	metadata->complete_size = metadata->known.text.size;
	return 0;
}

const char *lttng_ust_ctl_metadata_text(const struct lttng_ust_ctl_metadata *metadata, size_t *size)
{
	*size = metadata->complete_size;
	return (const char *)metadata->known.text.data;
}
