/* No file stays open between calls, so a folder may hold any number of streams. */
#include "cli/trace/native.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/trace/files.h"
#include "cli/trace/index.h"
#include "cli/trace/progress.h"
#include "cli/trace/state.h"

/* It stays in the processor's cache between the copy and the decoding. */
#define WINDOW_SIZE (128 * 1024)

struct stream {
	struct cursor cursor;
	uint64_t instance_id;
	size_t file_idx;
	uint64_t packet_off; /* of the next packet */
	uint64_t events_off; /* of the present packet's bytes that are not at hand yet */
	uint64_t events_end_off;
	unsigned char *window;
	size_t window_size;
	bool has_ended;
	bool lacks_file; /* one was removed before it was read, and no loss has told of that */
	bool is_lookout; /* it has no files, and stands for the streams that may yet appear */
};

struct native {
	struct source source;
	struct decoder decoder;
	struct stream_files files;
	struct stream *streams;
	struct route route;
	bool is_growing; /* and followed */
	int progress_fd;
	int64_t opened_ns;  /* when the first packet that we met begins */
	int64_t reached_ns; /* before which the files have all that there will be */
};

static struct native *native_of(struct source *source)
{
	return CONTAINER_OF(source, struct native, source);
}

static struct stream_file *file_of(const struct native *native, const struct stream *stream)
{
	return &native->files.items[stream->file_idx];
}

/* Returns the bytes read, or -1. Tells the file's size too, if asked. */
static ssize_t read_at(const struct stream_file *file, void *bytes, size_t size, uint64_t off,
		       uint64_t *file_size)
{
	const int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status = {0};
	ssize_t result;

	if (fd < 0)
		return -1;
	result = pread(fd, bytes, size, (off_t)off);
	if (file_size && !fstat(fd, &status))
		*file_size = status.st_size;
	close(fd);
	return result;
}

static void note_damage(const struct native *native, const struct stream *stream, const char *cause)
{
	struct stream_file *file = file_of(native, stream);

	if (!file->damage)
		file->damage = must(strdup(cause));
}

/* The rest of the packet is lost, but the next one may be sound. */
static enum source_step give_up_packet(struct native *native, struct stream *stream,
				       struct record *record)
{
	int64_t end_ns;

	decoder_time_ns(&native->decoder, stream->cursor.packet.end_time, &end_ns);
	cursor_give_up(&stream->cursor, &native->decoder, end_ns, record);
	stream->cursor.at = stream->cursor.end;
	stream->events_off = stream->events_end_off;
	return SOURCE_RECORD;
}

/* Brings more of the packet to hand, after the part of an event that is there. */
static bool refill(struct native *native, struct stream *stream)
{
	const size_t kept = stream->cursor.end - stream->cursor.at;
	const uint64_t left = stream->events_end_off - stream->events_off;
	const size_t wanted = MIN(left, MAX(WINDOW_SIZE, kept));
	ssize_t size;

	if (kept)
		memmove(stream->window, stream->cursor.at, kept);
	if (stream->window_size < kept + wanted) {
		stream->window_size = kept + wanted;
		stream->window = must(realloc(stream->window, stream->window_size));
	}
	native->decoder.packing.era++;
	size = read_at(file_of(native, stream), stream->window + kept, wanted, stream->events_off,
		       NULL);
	stream->cursor.at = stream->window;
	stream->cursor.end = stream->window + kept + MAX(size, 0);
	stream->events_off += MAX(size, 0);
	if (size <= 0 && (!size || errno != ENOENT))
		note_damage(native, stream, size ? strerror(errno) : "it shrank while it was read");
	return size > 0;
}

static void enter_packet(struct native *native, struct stream *stream,
			 const struct ctf_packet_header *header)
{
	const struct shortcut *shortcut =
		route_find(&native->route, stream->file_idx, stream->packet_off);

	cursor_enter(&stream->cursor, header);
	stream->lacks_file = false;
	native->opened_ns =
		MIN(native->opened_ns, decoder_checked_ns(&native->decoder, header->begin_time));
	stream->events_off = stream->packet_off + CTF_PACKET_HEADER_SIZE;
	stream->events_end_off = stream->packet_off + header->content_bits / 8;
	stream->packet_off += header->packet_bits / 8;
	if (shortcut) {
		stream->cursor.at = shortcut->digest;
		stream->cursor.end = shortcut->digest + shortcut->digest_size;
		stream->events_off = stream->events_end_off;
	}
}

enum opening {
	OPENED,
	OPENING_FOUND_END,
	OPENING_FOUND_DAMAGE,
};

static enum opening open_packet(struct native *native, struct stream *stream)
{
	struct ctf_packet_header header;
	uint64_t file_size = 0;
	const ssize_t size = read_at(file_of(native, stream), &header, CTF_PACKET_HEADER_SIZE,
				     stream->packet_off, &file_size);
	const char *cause = size < 0 ? strerror(errno) : NULL;

	if (size >= 0)
		file_of(native, stream)->size = file_size;
	/* A recorder with a size cap removes files as it goes. */
	if (!size || (size < 0 && errno == ENOENT)) {
		stream->lacks_file |=
			size < 0 && stream->packet_off < file_of(native, stream)->size;
		return OPENING_FOUND_END;
	}
	if (size == CTF_PACKET_HEADER_SIZE)
		cause = cursor_check(&stream->cursor, &native->decoder, &header);
	if (!cause && size == CTF_PACKET_HEADER_SIZE &&
	    stream->packet_off + header.packet_bits / 8 <= file_size) {
		enter_packet(native, stream, &header);
		return OPENED;
	}
	if (!cause && stream_files_are_growing(&native->files))
		return OPENING_FOUND_END;
	note_damage(native, stream, cause ?: "it ends in the middle of a packet");
	return OPENING_FOUND_DAMAGE;
}

/* False if the stream has no further file. */
static bool next_file(const struct native *native, struct stream *stream)
{
	for (size_t i = stream->file_idx + 1; i < native->files.count; i++) {
		if (native->files.items[i].instance_id == stream->instance_id) {
			stream->file_idx = i;
			stream->packet_off = 0;
			return true;
		}
	}
	return false;
}

static enum source_step end_stream(struct stream *stream)
{
	free(stream->window);
	*stream = (struct stream){.has_ended = true};
	return SOURCE_END;
}

static const char *cause_of(enum decoding result)
{
	switch (result) {
	case DECODING_UNKNOWN_ID:
		return "an event has an ID that the metadata lacks";
	case DECODING_BAD_TIME:
		return "an event's time lies outside its packet's";
	case DECODING_TOO_LARGE:
		return "an event holds millions of empty structs";
	default:
		return "an event is malformed, or passes the end of its packet";
	}
}

static bool read_metadata(struct native *native)
{
	const size_t known_off = native->decoder.text_off;
	char *text = stream_files_metadata(&native->files);

	if (text && strlen(text) >= known_off)
		decoder_read_metadata(&native->decoder, text);
	free(text);
	decoder_publish(&native->decoder, native->source.catalog, native->files.folder);
	return native->decoder.text_off > known_off;
}

static void add_streams(struct native *native, size_t first_idx)
{
	for (size_t i = first_idx; i < native->files.count; i++) {
		const uint64_t instance_id = native->files.items[i].instance_id;
		size_t idx = native->source.stream_count;

		while (idx && (native->streams[idx - 1].instance_id != instance_id ||
			       native->streams[idx - 1].is_lookout))
			idx--;
		if (!idx)
			APPEND(native->streams, native->source.stream_count,
			       (struct stream){.instance_id = instance_id, .file_idx = i});
	}
}

/* Learns how far the recorder is, and only then which files it has made. */
static enum source_step look_out(struct native *native, struct record *record)
{
	const bool is_growing = stream_files_are_growing(&native->files);
	const uint64_t time = progress_read(native->progress_fd);
	const size_t known_count = native->files.count;
	int64_t time_ns;

	if (!native->is_growing)
		return SOURCE_END;
	if (time && decoder_time_ns(&native->decoder, time, &time_ns))
		native->reached_ns = MAX(native->reached_ns, time_ns);
	stream_files_scan(&native->files, native->decoder.tsdl.uuid);
	add_streams(native, known_count);
	native->is_growing = is_growing;
	record->time_ns = native->reached_ns;
	if (is_growing)
		return SOURCE_AGAIN;
	catalog_reread_state(native->source.catalog);
	if (!(native->decoder.channel->extent.state & TRACE_UNFINISHED))
		return SOURCE_END;
	/* It was killed, so each stream stops wherever it happened to be. */
	record->loss = (struct loss){
		.channel = native->decoder.channel, .of_packets = true, .end_ns = INT64_MAX};
	record->time_ns = MAX(record->time_ns, native->decoder.offset_ns);
	return SOURCE_RECORD;
}

/* Whether a size cap has taken what came before a stream's first packet, since we began. */
static bool has_lost_start(const struct native *native, const struct cursor *cursor)
{
	return !cursor->before.magic && cursor->packet.seq && native->source.catalog->may_grow &&
	       decoder_checked_ns(&native->decoder, cursor->time) >
		       native->decoder.channel->extent.from_ns;
}

static enum source_step tell_of_lost_start(const struct native *native, struct stream *stream,
					   struct record *record)
{
	cursor_give_up(&stream->cursor, &native->decoder,
		       decoder_checked_ns(&native->decoder, stream->cursor.time), record);
	record->time_ns = MIN(record->time_ns,
			      MAX(native->opened_ns, native->decoder.channel->extent.from_ns));
	record->loss.of_packets = true;
	return SOURCE_RECORD;
}

static NOINLINE enum source_step next_slowly(struct native *native, struct stream *stream,
					     struct record *record)
{
	struct cursor *cursor = &stream->cursor;

	if (stream->is_lookout)
		return look_out(native, record);
	while (!stream->has_ended) {
		enum decoding result;
		enum opening opening;

		if (cursor_take_loss(cursor, &native->decoder, record))
			return SOURCE_RECORD;
		result = cursor_take_event(cursor, &native->decoder, record);
		if (result == DECODED)
			return SOURCE_RECORD;
		if (result == DECODING_SHORT && stream->events_off < stream->events_end_off) {
			if (refill(native, stream))
				continue;
			return give_up_packet(native, stream, record);
		}
		/* The recorder may have declared it since the trace was opened. */
		if (result == DECODING_UNKNOWN_ID && native->source.catalog->may_grow &&
		    read_metadata(native))
			continue;
		if (cursor->at != cursor->end) {
			note_damage(native, stream, cause_of(result));
			return give_up_packet(native, stream, record);
		}
		opening = open_packet(native, stream);
		if (opening == OPENED && has_lost_start(native, cursor))
			return tell_of_lost_start(native, stream, record);
		if (opening == OPENED || next_file(native, stream))
			continue;
		if (opening == OPENING_FOUND_END && native->is_growing) {
			record->time_ns = native->reached_ns;
			return SOURCE_AGAIN;
		}
		stream->has_ended = true;
		if (opening == OPENING_FOUND_DAMAGE || stream->lacks_file) {
			cursor_give_up(cursor, &native->decoder, INT64_MAX, record);
			if (cursor->has_begun)
				return SOURCE_RECORD;
		}
	}
	return end_stream(stream);
}

static enum source_step next(struct source *source, size_t stream_idx, struct record *record)
{
	struct native *native = native_of(source);
	struct stream *stream = &native->streams[stream_idx];

	if (likely(!stream->cursor.owes_lost_packets &&
		   cursor_take_event(&stream->cursor, &native->decoder, record) == DECODED))
		return SOURCE_RECORD;
	return next_slowly(native, stream, record);
}

static void free_streams(struct native *native)
{
	while (native->source.stream_count)
		end_stream(&native->streams[--native->source.stream_count]);
	free(native->streams);
	native->streams = NULL;
}

/* The lookout comes first, so that it wins ties with the streams that wait for it. */
static void start_streams(struct native *native)
{
	if (native->is_growing)
		APPEND(native->streams, native->source.stream_count,
		       (struct stream){.is_lookout = true});
	add_streams(native, 0);
}

static void seek(struct source *source, int64_t time_ns)
{
	struct native *native = native_of(source);

	free_streams(native);
	route_fini(&native->route);
	native->route.goal_ns = time_ns;
	for (size_t i = 0; i < native->files.count; i++) {
		const char *path = native->files.items[i].path;
		char *index_path =
			format("%s/" INDEX_FOLDER "/%s", native->files.folder, basename(path));
		const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
		const int index_fd = open(index_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

		route_add_file(&native->route, &native->decoder, i, fd, index_fd);
		close(index_fd);
		close(fd);
		free(index_path);
	}
	route_settle(&native->route, &native->decoder);
	start_streams(native);
}

static bool report_damage(const struct source *source)
{
	return stream_files_report(&CONTAINER_OF(source, const struct native, source)->files);
}

static void close_source(struct source *source)
{
	struct native *native = native_of(source);

	free_streams(native);
	route_fini(&native->route);
	stream_files_fini(&native->files);
	decoder_fini(&native->decoder);
	close(native->progress_fd);
	free(native);
}

static struct cursor *cursor_of(struct source *source, size_t stream_idx)
{
	return &native_of(source)->streams[stream_idx].cursor;
}

static const struct source_ops ops = {next, report_damage, close_source, seek, cursor_of};

struct source *native_open(const char *folder, struct catalog *catalog)
{
	struct native *native = must(calloc(1, sizeof(*native)));
	char *index_path = format("%s/" INDEX_FOLDER, folder), *text = NULL;
	bool is_growing, is_ours;

	native->source =
		(struct source){.ops = &ops, .catalog = catalog, .decoder = &native->decoder};
	native->files.folder = must(strdup(folder));
	native->progress_fd = catalog->is_followed ? progress_follow(folder) : -1;
	native->reached_ns = INT64_MIN;
	native->opened_ns = INT64_MAX;
	is_growing = stream_files_are_growing(&native->files);
	native->is_growing = is_growing && catalog->is_followed;
	if (!access(index_path, F_OK))
		text = stream_files_metadata(&native->files);
	is_ours = text && (decoder_read_metadata(&native->decoder, text) ||
			   (is_growing && native->decoder.text_off));
	free(index_path);
	free(text);
	if (!is_ours) {
		close_source(&native->source);
		return NULL;
	}
	catalog->may_grow |= is_growing;
	decoder_publish(&native->decoder, catalog, folder);
	stream_files_scan(&native->files, native->decoder.tsdl.uuid);
	start_streams(native);
	return &native->source;
}
