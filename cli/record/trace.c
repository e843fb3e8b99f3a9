#include "cli/record/trace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/trace/state.h"
#include "cli/trace/index.h"
#include "common/ring/layout.h"

struct written_stream {
	struct trace_file file;
	uint64_t next_seq;
	bool has_begun;
	uint64_t lost_total; /* as of its last packet */
};

static int create_file(const struct trace *trace, const char *name)
{
	return openat(trace->folder_fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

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

/* Readers take every file in a trace's folder for a stream, unless it is hidden. */
static bool holds_files(const char *path)
{
	DIR *folder = opendir(path);
	const struct dirent *entry = NULL;
	bool found = false;

	while (folder && !found && (entry = readdir(folder)))
		found = entry->d_name[0] != '.' && strcmp(entry->d_name, "lost+found") != 0;
	if (folder)
		closedir(folder);
	return found;
}

/* Returns the offset after the last byte, or -1. */
static off_t write_parts(int fd, struct iovec *parts, int count, off_t offset)
{
	while (count) {
		ssize_t done = pwritev(fd, parts, count, offset);

		if (done < 0 && errno == EINTR)
			continue;
		if (done < 0)
			return -1;
		offset += done;
		for (; count && (size_t)done >= parts->iov_len; count--)
			done -= parts++->iov_len;
		if (count) {
			parts->iov_base = (char *)parts->iov_base + done;
			parts->iov_len -= done;
		}
	}
	return offset;
}

/* Appends all the parts or nothing, creating the file if need be. Reports the first failure. */
static bool append(struct trace *trace, struct trace_file *file, const char *name,
		   struct iovec *parts, int count)
{
	int no_error = 0;
	off_t size = -1;

	if (file->fd < 0)
		file->fd = create_file(trace, name);
	if (file->fd >= 0)
		size = write_parts(file->fd, parts, count, file->size);
	if (size >= 0) {
		trace->sink.size += size - file->size;
		file->size = size;
		return true;
	}
	if (atomic_compare_exchange_strong(&trace->sink.write_error, &no_error, errno))
		cli_message("cannot write '%s/%s': %m", trace->path, name);
	if (file->fd >= 0 && ftruncate(file->fd, file->size) && !no_error)
		cli_message("cannot take back part of a write to '%s/%s': %m; run `lttng-ust "
			    "recover` on the trace",
			    trace->path, name);
	return false;
}

static struct trace *trace_of(struct sink *sink)
{
	return CONTAINER_OF(sink, struct trace, sink);
}

static bool declare(struct sink *sink, const char *text, size_t size)
{
	struct trace_file *file = &trace_of(sink)->metadata;
	struct iovec rest = {(char *)text + file->size, size - file->size};

	indexer_declare(trace_of(sink)->indexer, text, size);
	return !rest.iov_len || append(trace_of(sink), file, "metadata", &rest, 1);
}

/* A reader does without what is missing from these, so a failure here loses no event. */
static void append_to_side_file(const struct trace *trace, const char *path, const char *bytes,
				size_t size)
{
	const int fd = openat(trace->folder_fd, path,
			      O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd >= 0) {
		write_parts(fd, &(struct iovec){(char *)bytes, size}, 1, 0);
		close(fd);
	}
}

static void annotate(struct sink *sink, const char *lines, size_t size)
{
	append_to_side_file(trace_of(sink), NAMES_FILE, lines, size);
}

static void append_to_index(const struct trace *trace, const char *name, struct text entry)
{
	char *path = format(INDEX_FOLDER "/%s", name);

	append_to_side_file(trace, path, entry.bytes, entry.length);
	text_fini(&entry);
	free(path);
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
					   .cpu_id = packet->cpu};
	struct iovec parts[] = {{&header, CTF_PACKET_HEADER_SIZE},
				{(void *)packet->events, packet->size}};
	const off_t packet_off = stream->file.size;
	char name[32];

	memcpy(header.uuid, trace->sink.uuid, sizeof(header.uuid));
	snprintf(name, sizeof(name), STREAM_FILE_PREFIX "%u", packet->cpu);
	if (!append(trace, &stream->file, name, parts, 2))
		return false;
	append_to_index(trace, name, indexer_entry(trace->indexer, packet, &header, packet_off));
	stream->next_seq++;
	stream->has_begun = true;
	stream->lost_total = packet->lost_total;
	return true;
}

static bool write_packet(struct sink *sink, const struct packet *packet)
{
	struct written_stream *stream = &trace_of(sink)->streams[packet->cpu];
	const struct packet empty = {
		.cpu = packet->cpu, .begin = packet->begin, .end = packet->begin};

	stream->next_seq += packet->overwritten;
	if (!packet->size && packet->lost_total == stream->lost_total)
		return true;
	if (ctf_reportable_losses(stream->has_begun, packet->lost_total) < packet->lost_total &&
	    !append_packet(trace_of(sink), &empty))
		return false;
	return append_packet(trace_of(sink), packet);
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
static void finish(struct sink *sink, uint32_t cpu)
{
	struct trace_file *file = &trace_of(sink)->streams[cpu].file;

	check_file(trace_of(sink), file);
	if (file->fd >= 0 && close(file->fd)) {
		sink->write_error = errno;
		cli_message("cannot finish the stream of CPU %u: %m", cpu);
	}
	file->fd = -1;
}

static const struct sink_ops ops = {declare, write_packet, finish, annotate};

bool trace_create(struct trace *trace, const char *path, const char *program)
{
	*trace = (struct trace){.sink.ops = &ops,
				.streams = must(calloc(RING_MAX_COUNT, sizeof(*trace->streams))),
				.indexer = indexer_create(),
				.folder_fd = -1,
				.metadata.fd = -1};
	for (size_t cpu = 0; cpu < RING_MAX_COUNT; cpu++)
		trace->streams[cpu].file.fd = -1;
	uuid_generate_random(trace->sink.uuid);
	if (path && holds_files(path)) {
		cli_message("'%s' is not empty, and a trace is never overwritten unasked; give -o "
			    "another folder, or --force to replace a trace",
			    path);
		return false;
	}
	if (path ? make_folders(trace, path) : make_dated_folder(trace, program))
		trace->folder_fd = open(trace->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (trace->folder_fd >= 0)
		trace->metadata.fd = create_file(trace, "metadata");
	if (trace->metadata.fd < 0) {
		cli_message("cannot create a trace in '%s': %m", trace->path);
		trace_remove(trace);
		return false;
	}
	mkdirat(trace->folder_fd, INDEX_FOLDER, 0700);
	trace->sink.name = trace->path;
	/* Tells `lttng-ust recover` that the trace is still growing. */
	flock(trace->metadata.fd, LOCK_EX | LOCK_NB);
	/* Emptying a folder with a wildcard leaves that of an earlier trace behind. */
	trace_state_remove(trace->folder_fd);
	unlinkat(trace->folder_fd, NAMES_FILE, 0);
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
}

void trace_remove(struct trace *trace)
{
	if (trace->metadata.fd >= 0) {
		unlinkat(trace->folder_fd, "metadata", 0);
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
