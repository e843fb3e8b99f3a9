#include "cli/record/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/trace/state.h"
#include "cli/trace/index.h"
#include "cli/trace/progress.h"

#define BUSY_CAP_MS 500

/* Starts as zeros. */
struct written_stream {
	bool is_open;
	struct trace_file file;
	struct cap_part *part; /* which that file is or was, or NULL */
	uint64_t index_size;
	uint64_t next_seq;
	bool has_begun;
	struct packet last;  /* that was written; only its end and its losses are valid */
	uint64_t quiet_time; /* the end of the last packet that had nothing to write */
};

static bool make_dated_folder(struct trace *trace, const char *program)
{
	const time_t now = time(NULL);
	struct tm local;
	char date[32];

	strftime(date, sizeof(date), "%Y%m%d-%H%M%S", localtime_r(&now, &local));
	trace->path = format("%.200s-%s", basename(program), date);
	for (unsigned int n = 2; mkdir(trace->path, 0700); n++) {
		if (errno != EEXIST)
			return false;
		free(trace->path);
		trace->path = format("%.200s-%s-%u", basename(program), date, n);
	}
	trace->first_created = must(strdup(trace->path));
	return true;
}

static bool make_folders(struct trace *trace, const char *path)
{
	char *end = trace->path = must(strdup(path));

	do {
		char separator;
		int error;

		end = strchrnul(end + strspn(end, "/"), '/');
		separator = *end;
		*end = '\0';
		error = mkdir(trace->path, 0700) ? errno : 0;
		if (!error && !trace->first_created)
			trace->first_created = must(strdup(trace->path));
		*end = separator;
		if (error && error != EEXIST)
			return false;
	} while (*end);
	return true;
}

/* Appends all the parts or nothing, creating the file if need be. Reports the first failure. */
static bool append(struct trace *trace, struct trace_file *file, struct iovec *parts, int count)
{
	const off_t old_size = file->size;
	int no_error = 0;

	if (trace_file_append(file, parts, count)) {
		trace->sink.size += file->size - old_size;
		return true;
	}
	if (atomic_compare_exchange_strong(&trace->sink.write_error, &no_error, errno))
		cli_message("cannot write '%s/%s': %m%s", trace->path, file->name,
			    file->has_twin && errno == EINVAL
				    ? "; --max-size needs a file system that can swap two files"
				    : "");
	if (!trace_file_take_back(file) && !no_error)
		cli_message("cannot take back part of a write to '%s/%s': %m; run `lttng-ust "
			    "recover` on the trace",
			    trace->path, file->name);
	return false;
}

static void lock_if_capped(struct trace *trace)
{
	if (trace->cap.limit)
		pthread_mutex_lock(&trace->cap_lock);
}

static void unlock_if_capped(struct trace *trace)
{
	if (trace->cap.limit)
		pthread_mutex_unlock(&trace->cap_lock);
}

static struct trace *trace_of(struct sink *sink)
{
	return CONTAINER_OF(sink, struct trace, sink);
}

static void open_stream(struct trace *trace, uint32_t cpu);
static void close_stream(struct trace *trace, uint32_t cpu);

/*
 * A part starts with a mark where its stream's last one ended, which tells readers from when on the
 * trace is whole. So the last part of a stream gets a successor before it goes.
 */
static void make_room(struct trace *trace)
{
	if (trace->is_marking)
		return;
	for (struct cap_part *part; (part = cap_choose(&trace->cap));) {
		struct written_stream *stream = &trace->streams[part->cpu];

		if (part == stream->part && part->end_time > trace->cap.cut_time)
			open_stream(trace, part->cpu);
		if (part->is_open)
			continue;
		if (part == stream->part)
			stream->part = NULL;
		trace->sink.size -= part->size;
		cap_remove(&trace->cap, part);
	}
}

static bool declare(struct sink *sink, const char *text, size_t size)
{
	struct trace *trace = trace_of(sink);
	struct trace_file *file = &trace->metadata;
	struct iovec rest = {(char *)text + file->size, size - file->size};

	indexer_declare(trace->indexer, text, size);
	if (trace->cap.limit) {
		pthread_mutex_lock(&trace->cap_lock);
		trace->cap.metadata_disk_size = trace_file_disk_size(file, rest.iov_len);
		make_room(trace);
		pthread_mutex_unlock(&trace->cap_lock);
	}
	if (!rest.iov_len)
		return true;
	if (!append(trace, file, &rest, 1))
		return false;
	trace->has_new_metadata = true;
	return true;
}

/* A reader does without what is missing from these, so a failure here loses no event. */
static size_t append_to_side_file(const struct trace *trace, const char *path, const char *bytes,
				  size_t size)
{
	const int fd = openat(trace->folder_fd, path,
			      O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
	const ssize_t done = fd < 0 ? 0 : write(fd, bytes, size);

	if (fd >= 0)
		close(fd);
	return done > 0 ? done : 0;
}

static void annotate(struct sink *sink, const char *lines, size_t size)
{
	append_to_side_file(trace_of(sink), NAMES_FILE, lines, size);
}

static void append_to_index(const struct trace *trace, struct written_stream *stream,
			    const struct text *entry)
{
	char *path = format(INDEX_FOLDER "/%s", stream->file.name);

	stream->index_size += append_to_side_file(trace, path, entry->bytes, entry->length);
	free(path);
}

/* Tells the cap what a stream's part takes, or is about to. */
static void resize_part(struct trace *trace, struct written_stream *stream, uint64_t more,
			uint64_t more_index)
{
	const uint64_t size = trace_file_disk_size(&stream->file, more) +
			      disk_size(stream->index_size + more_index);
	const bool grows = stream->part && size > stream->part->disk_size;

	if (stream->part)
		cap_resize(&trace->cap, stream->part, size);
	if (grows)
		make_room(trace);
}

static bool append_packet(struct trace *trace, const struct packet *packet)
{
	struct written_stream *stream = &trace->streams[packet->cpu];
	const uint64_t bits = 8 * (CTF_PACKET_HEADER_SIZE + packet->size);
	struct ctf_packet_header header = {.magic = CTF_PACKET_MAGIC,
					   .stream_instance_id = packet->cpu,
					   .begin_time = packet->begin,
					   .end_time = packet->end,
					   .content_bits = bits,
					   .packet_bits = bits,
					   .seq = stream->next_seq,
					   .lost_total = packet->lost_total,
					   .cpu_id = packet_true_cpu(packet)};
	struct iovec parts[] = {{&header, CTF_PACKET_HEADER_SIZE},
				{(void *)packet->events, packet->size}};
	struct text entry = {0};
	bool is_written;

	/* After a crash, events are worthless without their declarations. It does not wait. */
	if (atomic_exchange(&trace->has_new_metadata, false))
		sync_file_range(trace->metadata.fd, 0, 0, SYNC_FILE_RANGE_WRITE);
	memcpy(header.uuid, trace->sink.uuid, sizeof(header.uuid));
	if (packet->cpu != WINDOWS_CPU)
		entry = indexer_entry(trace->indexer, packet, &header, stream->file.size);
	resize_part(trace, stream, bits / 8, entry.length);
	is_written = append(trace, &stream->file, parts, 2);
	if (is_written && entry.length)
		append_to_index(trace, stream, &entry);
	text_fini(&entry);
	if (!is_written)
		return false;
	stream->next_seq++;
	stream->has_begun = true;
	stream->last = *packet;
	if (stream->part) {
		if (!stream->part->size)
			stream->part->begin_time = packet->begin;
		stream->part->size = stream->file.size;
		stream->part->event_count += packet->event_count;
		stream->part->end_time = packet->end;
	}
	return true;
}

/* An empty packet, which tells readers that nothing was lost between the last one and that time. */
static bool append_mark(struct trace *trace, uint32_t cpu, uint64_t time)
{
	return append_packet(trace,
			     &(struct packet){.cpu = cpu,
					      .begin = time,
					      .end = time,
					      .lost_total = trace->streams[cpu].last.lost_total});
}

static void open_stream(struct trace *trace, uint32_t cpu)
{
	struct written_stream *stream = &trace->streams[cpu];
	/* libbabeltrace2 orders a stream's files by their first times, so no two may share one. */
	const bool goes_on = stream->part && stream->part->begin_time == stream->part->end_time &&
			     stream->part->size < trace->cap.limit / CAP_PACKET_SHARE;
	char name[32];

	snprintf(name, sizeof(name), STREAM_FILE_PREFIX "%u", cpu);
	if (trace->cap.limit && !goes_on)
		stream->part = cap_add_part(&trace->cap, cpu);
	stream->file = trace_file_named(trace->folder_fd, stream->part ? stream->part->name : name,
					stream->part);
	stream->is_open = true;
	if (stream->part)
		stream->part->is_open = true;
	if (goes_on) {
		trace_file_reopen(&stream->file, (off_t)stream->part->size);
		return;
	}
	stream->index_size = 0;
	if (!stream->has_begun)
		return;
	/* What the mark stands for must not go before it is there. */
	trace->is_marking = true;
	append_mark(trace, cpu, stream->last.end);
	trace->is_marking = false;
}

static void close_parts(struct trace *trace)
{
	const struct cap_part *part;

	cds_list_for_each_entry (part, &trace->cap.parts, link) {
		if (part->is_open)
			close_stream(trace, part->cpu);
	}
	trace->cap.growth = 0;
	trace->parts_closed_ms = monotonic_ms();
}

static bool write_to_stream(struct trace *trace, const struct packet *packet)
{
	struct written_stream *stream = &trace->streams[packet->cpu];
	const bool has_losses = packet->lost_total != stream->last.lost_total;

	if (!packet->size && !has_losses && packet->cpu != WINDOWS_CPU) {
		stream->next_seq += packet->overwritten;
		stream->quiet_time = packet->end;
		return true;
	}
	if (cap_wants_new_parts(&trace->cap))
		close_parts(trace);
	if (!stream->is_open)
		open_stream(trace, packet->cpu);
	stream->next_seq += packet->overwritten;
	/* Readers date a loss from the end of the packet before, so there must be a recent one. */
	if (has_losses && (!stream->has_begun || stream->quiet_time > stream->last.end) &&
	    !append_mark(trace, packet->cpu, stream->quiet_time ?: packet->begin))
		return false;
	return append_packet(trace, packet);
}

static bool write_packet(struct sink *sink, const struct packet *packet)
{
	bool is_written;

	lock_if_capped(trace_of(sink));
	is_written = write_to_stream(trace_of(sink), packet);
	unlock_if_capped(trace_of(sink));
	return is_written;
}

/* Someone may have removed it, or written over it. */
static void check_file(struct trace *trace, const struct trace_file *file)
{
	struct stat status;

	if (file->fd < 0 || fstat(file->fd, &status) ||
	    (status.st_nlink && (status.st_size == file->size || trace->sink.write_error)))
		return;
	if (!trace->is_gone)
		cli_message("the recording is lost: '%s', or a file in it, was %s meanwhile",
			    trace->path, status.st_nlink ? "written over" : "removed");
	trace->is_gone = true;
	trace->sink.write_error = SINK_GONE;
}

/* Network file systems may report a full disk only now. */
static void close_stream(struct trace *trace, uint32_t cpu)
{
	struct written_stream *stream = &trace->streams[cpu];

	if (!stream->is_open)
		return;
	check_file(trace, &stream->file);
	if (!trace_file_close(&stream->file)) {
		trace->sink.write_error = errno;
		cli_message("cannot finish the stream of CPU %u: %m", cpu);
	}
	resize_part(trace, stream, 0, 0);
	stream->is_open = false;
	if (stream->part)
		stream->part->is_open = false;
}

static void finish(struct sink *sink, uint32_t cpu)
{
	lock_if_capped(trace_of(sink));
	close_stream(trace_of(sink), cpu);
	unlock_if_capped(trace_of(sink));
}

/* While a cap is busy, a packet that stayed open would outlive newer events. */
static bool is_awaited(struct sink *sink)
{
	const struct trace *trace = trace_of(sink);

	return monotonic_ms() - trace->parts_closed_ms < BUSY_CAP_MS ||
	       progress_is_followed(trace->progress_fd);
}

static void advance(struct sink *sink, uint64_t time)
{
	progress_write(trace_of(sink)->progress_fd, time);
}

static const struct sink_ops ops = {.declare = declare,
				    .write = write_packet,
				    .finish = finish,
				    .annotate = annotate,
				    .is_awaited = is_awaited,
				    .advance = advance};

bool trace_create(struct trace *trace, const char *path, const char *program, uint64_t max_size)
{
	*trace = (struct trace){.sink.ops = &ops,
				.streams = must(calloc(SINK_STREAM_LIMIT, sizeof(*trace->streams))),
				.indexer = indexer_create(),
				.folder_fd = -1,
				.metadata.fd = -1,
				.cap_lock = PTHREAD_MUTEX_INITIALIZER};
	uuid_generate_random(trace->sink.uuid);
	if (path ? make_folders(trace, path) : make_dated_folder(trace, program))
		trace->folder_fd = open(trace->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	cap_init(&trace->cap, trace->folder_fd, max_size);
	trace->metadata = trace_file_named(trace->folder_fd, "metadata", max_size);
	trace->metadata.is_locked = true;
	if (trace->folder_fd < 0 || !trace_file_create(&trace->metadata)) {
		cli_message("cannot create a trace in '%s': %m", trace->path);
		trace_remove(trace);
		return false;
	}
	mkdirat(trace->folder_fd, INDEX_FOLDER, 0700);
	trace->sink.name = trace->path;
	trace->progress_fd = openat(trace->folder_fd, PROGRESS_FILE,
				    O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
	trace_state_add(trace->folder_fd, TRACE_UNFINISHED);
	return true;
}

/* The files stay open through a rename. */
static void follow_move(struct trace *trace)
{
	char *link = format("/proc/self/fd/%d", trace->folder_fd), *place = realpath(link, NULL);
	struct stat held, named;

	if (place && !fstat(trace->folder_fd, &held) &&
	    (stat(trace->path, &named) || held.st_ino != named.st_ino ||
	     held.st_dev != named.st_dev)) {
		cli_message("'%s' was moved meanwhile, to '%s'", trace->path, place);
		free(trace->path);
		trace->sink.name = trace->path = place;
	} else {
		free(place);
	}
	free(link);
}

static void remove_working_files(struct trace *trace)
{
	trace_file_drop_twin(&trace->metadata);
	unlinkat(trace->folder_fd, PROGRESS_FILE, 0);
}

void trace_end(struct trace *trace, bool has_uncounted)
{
	check_file(trace, &trace->metadata);
	if (!trace->is_gone)
		follow_move(trace);
	if (has_uncounted)
		trace_state_add(trace->folder_fd, TRACE_MISSED);
	if (trace->sink.write_error)
		trace_state_add(trace->folder_fd,
				trace->is_gone ? TRACE_MISSED : TRACE_SHORT_OF_DISK);
	trace_state_finish(trace->folder_fd);
	remove_working_files(trace);
}

void trace_remove(struct trace *trace)
{
	if (trace->metadata.fd >= 0) {
		unlinkat(trace->folder_fd, "metadata", 0);
		remove_working_files(trace);
		trace_state_remove(trace->folder_fd);
		unlinkat(trace->folder_fd, NAMES_FILE, 0);
		unlinkat(trace->folder_fd, INDEX_FOLDER, AT_REMOVEDIR);
	}
	while (trace->first_created && strlen(trace->path) >= strlen(trace->first_created)) {
		char *slash = strrchr(trace->path, '/');

		rmdir(trace->path);
		*(slash ? slash : trace->path) = '\0';
	}
}
