/*
 * The decoder on a whole trace. An input is the metadata's events, a stream and its index, with a
 * line of dashes between them. The start of the metadata is sound unless the input has its own, and
 * a checksum is put right, so that most inputs get past those checks.
 *
 * Sources: cli/trace/catalog.c cli/trace/decoder.c cli/trace/files.c cli/trace/index.c
 *   cli/trace/native.c cli/trace/packed.c cli/trace/shape.c cli/trace/tsdl.c cli/base/allocate.c
 *   cli/base/map.c cli/base/message.c cli/base/text.c cli/base/escape.c cli/base/words.c
 *   liblttng-ust-ctl/metadata/[ft]*.c liblttng-ust-ctl/marker/[af]*.c
 *   cli/trace/extent.c cli/trace/names.c cli/trace/state.c
 * Libraries: -luuid
 */
#include <stdio.h>
#include <sys/stat.h>

#include <lttng/ust-ctl-metadata.h>

#include "cli/base/allocate.h"
#include "cli/trace/index.h"
#include "cli/trace/native.h"

#define SEPARATOR "\n--\n"

static struct text next_part(const char **data, const char *end)
{
	const char *stop = memmem(*data, end - *data, SEPARATOR, strlen(SEPARATOR)) ?: end;
	struct text part = {0};

	text_add_bytes(&part, *data, stop - *data);
	*data = stop == end ? end : stop + strlen(SEPARATOR);
	return part;
}

static void save(const char *path, const char *start, struct text *text)
{
	FILE *file;

	/* Some file systems write a file to disk when it is truncated. */
	remove(path);
	file = must(fopen(path, "w"));

	fputs(start, file);
	fwrite(text->bytes, 1, text->length, file);
	fclose(file);
	text_fini(text);
}

static const char *metadata_start(void)
{
	static const struct lttng_ust_ctl_metadata_info info = {
		.struct_size = sizeof(info), .clock_name = "c", .clock_frequency = 1000};
	static struct lttng_ust_ctl_metadata *metadata;

	if (!metadata && lttng_ust_ctl_metadata_create(&info, &metadata))
		abort();
	return lttng_ust_ctl_metadata_text(metadata, &(size_t){0});
}

/* A stream with no magic number is taken for the events of one packet. */
static void wrap(struct text *stream, struct text *index)
{
	const uint64_t bits = 8 * (CTF_PACKET_HEADER_SIZE + stream->length);
	struct ctf_packet_header header = {.magic = CTF_PACKET_MAGIC,
					   .end_time = 1 << 30,
					   .content_bits = bits,
					   .packet_bits = bits};
	struct text packets = {0};

	if (stream->length >= sizeof(header.magic) &&
	    !memcmp(stream->bytes, &header.magic, sizeof(header.magic)))
		return;
	if (index->length >= sizeof(struct index_entry))
		index_seal(index, &header);
	text_add_bytes(&packets, &header, CTF_PACKET_HEADER_SIZE);
	text_add_bytes(&packets, stream->bytes, stream->length);
	text_fini(stream);
	*stream = packets;
}

static void visit(struct value value)
{
	const struct shape *shape = value.shape;
	size_t length;

	if (shape_is_integer(shape) && value_integer(value) && shape->is_enum)
		value_label(value);
	else if (shape->kind == SHAPE_FLOAT || shape->kind == SHAPE_DOUBLE)
		value_real(value);
	else if (shape->kind == SHAPE_VARIANT)
		visit(value_selected(value));
	else if (shape->kind == SHAPE_STRING && strlen(value_string(value, &length)) != length)
		abort();
	for (size_t i = 0; shape->kind == SHAPE_STRUCT && i < shape->child_count; i++)
		visit(value_member(value, i));
	if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_SEQUENCE) {
		for (uint64_t i = 0; i < value_length(value) && i < 8; i++)
			visit(value_element(value, value_length(value) - 1 - i));
	}
}

/* As the reader does, it takes the quick way after an event that allows it. */
static bool read_next(struct source *source, size_t stream_idx, struct record *record)
{
	const struct decoder *decoder = source->decoder;

	return (record->type && decoder->types[record->type->id].has_plain_context &&
		cursor_take_plain(source->ops->cursor(source, stream_idx), decoder, record)) ||
	       source->ops->next(source, stream_idx, record) == SOURCE_RECORD;
}

static void read_all(struct source *source)
{
	for (size_t i = 0; i < source->stream_count; i++) {
		struct record record = {0};

		for (int64_t last_ns = INT64_MIN; read_next(source, i, &record);
		     last_ns = record.time_ns) {
			if (record.time_ns < last_ns)
				abort();
			if (record.type) {
				visit(record.context);
				visit(record.payload);
			}
		}
	}
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size)
{
	const char *data = (const char *)bytes, *end = data + size;
	struct text metadata = next_part(&data, end);
	struct text stream = next_part(&data, end);
	struct text index = next_part(&data, end);
	struct catalog catalog = {0};
	struct source *source;

	mkdir("trace", 0700);
	mkdir("trace/" INDEX_FOLDER, 0700);
	wrap(&stream, &index);
	save("trace/metadata", size && *bytes == '/' ? "" : metadata_start(), &metadata);
	save("trace/stream", "", &stream);
	save("trace/" INDEX_FOLDER "/stream", "", &index);
	source = native_open("trace", &catalog);
	if (source) {
		read_all(source);
		source->ops->seek(source, INT64_MAX);
		read_all(source);
		source->ops->close(source);
	}
	catalog_fini(&catalog);
	return 0;
}
