/* The blocks of a trace's metadata. doc/trace-format.md describes what they declare. */
#include <lttng/ust-ctl-metadata.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema.h"
#include "liblttng-ust-ctl/metadata/fields.h"

#define FIRST_ID 8
#define LAST_ID 65535
#define NS_PER_S 1000000000

struct lttng_ust_ctl_metadata {
	struct declarations known;
	size_t complete_size; /* of the text, up to the last whole event */
	uint64_t used_ids[(LAST_ID + 1) / 64];
};

static void write_trace(struct tsdl *out, const struct lttng_ust_ctl_metadata_info *info)
{
	tsdl_add(out, "/* CTF 1.8 */\n\n"
		      "trace {\n"
		      "\tmajor = 1;\n"
		      "\tminor = 8;\n"
		      "\tuuid = \"");
	for (int i = 0; i < 16; i++)
		tsdl_printf(out, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
			    info->uuid[i]);
	tsdl_printf(out, "\";\n\tbyte_order = %s;\n",
		    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "le" : "be");
	tsdl_add(out, "\tpacket.header := struct {\n"
		      "\t\tinteger { size = 32; align = 8; } magic;\n"
		      "\t\tinteger { size = 8; align = 8; } uuid[16];\n"
		      "\t\tinteger { size = 32; align = 8; } stream_id;\n"
		      "\t\tinteger { size = 64; align = 8; } stream_instance_id;\n"
		      "\t};\n"
		      "};\n\n");
}

/* Readers go by these names to choose workarounds, and to resolve addresses. */
static void write_environment(struct tsdl *out, const struct lttng_ust_ctl_metadata_info *info)
{
	tsdl_add(out, "env {\n"
		      "\tdomain = \"ust\";\n"
		      "\ttracer_name = \"lttng-ust\";\n"
		      "\ttracer_major = 2;\n"
		      "\ttracer_minor = 13;\n");
	tsdl_printf(out, "\tarchitecture_bit_width = %zu;\n", sizeof(long) * 8);
	tsdl_attribute(out, "hostname", info->hostname);
	tsdl_attribute(out, "command", info->command);
	tsdl_add(out, "};\n\n");
}

static void write_clock(struct tsdl *out, const struct lttng_ust_ctl_metadata_info *info)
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

static void write_time(struct tsdl *out, unsigned int depth, unsigned int bits, const char *clock,
		       const char *name)
{
	tsdl_indent(out, depth);
	tsdl_printf(out, "integer { size = %u; align = %d; map = clock.%s.value; } %s;\n", bits,
		    bits % 8 ? 1 : 8, clock, name);
}

static void write_packet_context(struct tsdl *out, const char *clock)
{
	tsdl_add(out, "\tpacket.context := struct {\n");
	write_time(out, 2, 64, clock, "timestamp_begin");
	write_time(out, 2, 64, clock, "timestamp_end");
	tsdl_add(out, "\t\tinteger { size = 64; align = 8; } content_size;\n"
		      "\t\tinteger { size = 64; align = 8; } packet_size;\n"
		      "\t\tinteger { size = 64; align = 8; } packet_seq_num;\n"
		      "\t\tinteger { size = 64; align = 8; } events_discarded;\n"
		      "\t\tinteger { size = 32; align = 8; } cpu_id;\n"
		      "\t};\n");
}

/* Babeltrace 1.5 looks for the variant under the name `v`. */
static void write_event_header(struct tsdl *out, const char *clock)
{
	tsdl_add(out, "\tevent.header := struct {\n"
		      "\t\tenum : integer { size = 7; align = 1; } {\n"
		      "\t\t\theartbeat_32 = 2, heartbeat_64 = 3, compact = 8 ... 127\n"
		      "\t\t} id;\n"
		      "\t\tvariant <id> {\n");
	for (unsigned int bits = 32; bits <= 64; bits += 32) {
		tsdl_add(out, "\t\t\tstruct {\n"
			      "\t\t\t\tinteger { size = 16; align = 8; } id;\n");
		write_time(out, 4, bits, clock, "timestamp");
		tsdl_printf(out, "\t\t\t} heartbeat_%u;\n", bits);
	}
	tsdl_add(out, "\t\t\tstruct {\n");
	write_time(out, 4, 25, clock, "timestamp");
	tsdl_add(out, "\t\t\t} compact;\n"
		      "\t\t} v;\n"
		      "\t} align(8);\n");
}

/* The contexts under names that TSDL can carry. */
struct contexts {
	struct lttng_ust_schema_field fields[LTTNG_UST_MAX_FIELDS / 2];
	/* The same with two integers for each dynamic one, which is all that schemas allow. */
	struct lttng_ust_schema_field plain[LTTNG_UST_MAX_FIELDS];
	char names[LTTNG_UST_MAX_FIELDS][LTTNG_UST_MAX_NAME_LENGTH + 2];
	uint32_t plain_count;
};

static const char *add_plain(struct contexts *contexts, const struct lttng_ust_schema_field *field,
			     const char *suffix)
{
	struct lttng_ust_schema_field *plain = &contexts->plain[contexts->plain_count];
	char *name = contexts->names[contexts->plain_count++];

	snprintf(name, sizeof(contexts->names[0]), "%s%s", field->name ? field->name : "", suffix);
	for (char *c = name; *c; c++) {
		if (!tsdl_is_word_character(*c))
			*c = '_';
	}
	*plain = *field;
	if (field->kind == LTTNG_UST_KIND_DYNAMIC)
		*plain = (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_INTEGER, .size = 1};
	plain->name = name;
	return name;
}

static bool rename_contexts(struct contexts *contexts,
			    const struct lttng_ust_ctl_metadata_info *info)
{
	contexts->plain_count = 0;
	if (info->context_count > ARRAY_SIZE(contexts->fields))
		return false;
	for (uint32_t i = 0; i < info->context_count; i++) {
		contexts->fields[i] = info->contexts[i];
		contexts->fields[i].name = add_plain(contexts, &info->contexts[i], "");
		if (info->contexts[i].kind == LTTNG_UST_KIND_DYNAMIC)
			add_plain(contexts, &info->contexts[i], "_tag");
	}
	return !schema_check(
		&(struct lttng_ust_schema_event){.name = "contexts",
						 .fields = contexts->plain,
						 .field_count = contexts->plain_count});
}

/* No event has these IDs, but `babeltrace2 --debug-info` aborts unless IDs count from 0. */
static void write_static_ids(struct tsdl *out)
{
	static const char *const names[FIRST_ID] = {"set_id",       "set_format", "heartbeat_32",
						    "heartbeat_64", "reserved_4", "reserved_5",
						    "reserved_6",   "reserved_7"};

	for (int id = 0; id < FIRST_ID; id++)
		tsdl_printf(out,
			    "event {\n\tname = \"" LTTNG_UST_CTL_METADATA_STATIC_PREFIX "%s\";\n"
			    "\tid = %d;\n\tstream_id = 0;\n\tfields := struct {\n\t};\n};\n\n",
			    names[id], id);
}

static int write_stream(struct declarations *known, const struct lttng_ust_ctl_metadata_info *info)
{
	struct contexts *contexts = malloc(sizeof(*contexts));
	struct tsdl block = {0};

	if (!contexts)
		return -ENOMEM;
	if (!rename_contexts(contexts, info)) {
		free(contexts);
		return -EINVAL;
	}
	tsdl_add(&block, "stream {\n\tid = 0;\n");
	write_packet_context(&block, info->clock_name);
	write_event_header(&block, info->clock_name);
	if (info->context_count) {
		tsdl_add(&block, "\tevent.context := struct {\n");
		fields_write(known, &block, contexts->fields, info->context_count, 2);
		tsdl_add(&block, "\t};\n");
	}
	tsdl_add(&block, "};\n\n");
	write_static_ids(&block);
	tsdl_take(&known->text, &block);
	free(contexts);
	return known->text.failed ? -ENOMEM : 0;
}

static bool is_uuid(const char *text)
{
	static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
	size_t i = 0;

	while (shape[i] && text[i] &&
	       strchr(shape[i] == '-' ? "-" : "0123456789abcdefABCDEF", text[i]))
		i++;
	return !shape[i] && !text[i];
}

static bool has_valid_clock(const struct lttng_ust_ctl_metadata_info *info)
{
	return info->clock_name && strlen(info->clock_name) <= LTTNG_UST_MAX_NAME_LENGTH &&
	       tsdl_is_free_word(info->clock_name) &&
	       (!info->clock_uuid || is_uuid(info->clock_uuid)) && info->clock_frequency > 0 &&
	       info->clock_frequency <= INT64_MAX;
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
	struct tsdl block = {0};

	if (id < FIRST_ID || id > LAST_ID)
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
	return metadata->known.text.data;
}
