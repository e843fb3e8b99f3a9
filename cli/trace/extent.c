#include "cli/trace/extent.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/map.h"
#include "cli/trace/catalog.h"
#include "cli/trace/state.h"
#include "common/base/monotonic.h"
#include "common/ctf/format.h"

/* The recorder writes what it has twice a second, so a stream that ends earlier was idle. */
#define FLUSH_REACH_NS NS_PER_S

/* One stream, which may lie in several files. */
struct stream_span {
	uint64_t first_seq;
	int64_t begin_ns;
	int64_t end_ns;
	off_t size;
	bool was_cut;
};

struct scan {
	const struct channel_type *channel;
	struct map streams;
	bool wants_ends;
	bool has_cut_file;
	bool has_emptied_stream;
};

static bool read_header(const struct scan *scan, int fd, off_t offset,
			struct ctf_packet_header *header)
{
	/* The packets of a buffer that all CPUs share have no more of the header. */
	const ssize_t size = offsetof(struct ctf_packet_header, cpu_id);

	return pread(fd, header, size, offset) == size && header->magic == CTF_PACKET_MAGIC &&
	       header->stream_id == scan->channel->id &&
	       !memcmp(header->uuid, scan->channel->uuid, sizeof(header->uuid)) &&
	       header->begin_time <= header->end_time &&
	       header->content_bits <= header->packet_bits &&
	       header->content_bits >= 8 * (uint64_t)size;
}

/* The end of the last whole packet. */
static void find_end(const struct scan *scan, int fd, struct stream_span *stream)
{
	struct ctf_packet_header header;
	struct stat status;
	off_t offset = 0;

	while (!fstat(fd, &status) && read_header(scan, fd, offset, &header) &&
	       header.packet_bits / 8 <= (uint64_t)(status.st_size - offset)) {
		if (channel_time_ns(scan->channel, header.end_time) > stream->end_ns)
			stream->end_ns = channel_time_ns(scan->channel, header.end_time);
		offset += header.packet_bits / 8;
	}
	stream->size += offset;
}

static bool was_cut(int folder_fd, const char *name)
{
	char *kept = format(".%s.cut", name);
	const bool exists = !faccessat(folder_fd, kept, F_OK, 0);

	free(kept);
	return exists;
}

static void scan_file(struct scan *scan, int folder_fd, const char *name)
{
	const int fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const bool is_cut = scan->channel->is_recorded && was_cut(folder_fd, name);
	struct ctf_packet_header header;
	struct stream_span *stream;

	scan->has_cut_file |= is_cut;
	if (fd < 0)
		return;
	if (read_header(scan, fd, 0, &header)) {
		stream = map_find(&scan->streams, &header.stream_instance_id, sizeof(uint64_t));
		if (!stream) {
			stream = map_add(&scan->streams, &header.stream_instance_id,
					 sizeof(uint64_t));
			*stream =
				(struct stream_span){.first_seq = UINT64_MAX, .end_ns = INT64_MIN};
		}
		if (header.seq < stream->first_seq) {
			stream->first_seq = header.seq;
			stream->begin_ns = channel_time_ns(scan->channel, header.begin_time);
		}
		stream->was_cut |= is_cut;
		if (scan->wants_ends || is_cut)
			find_end(scan, fd, stream);
	} else {
		scan->has_emptied_stream |= is_cut && strcmp(name, "metadata") != 0;
	}
	close(fd);
}

static void scan_folder(struct scan *scan, const char *path)
{
	DIR *folder = opendir(path);

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		if (entry->d_name[0] != '.' && entry->d_type != DT_DIR)
			scan_file(scan, dirfd(folder), entry->d_name);
	}
	if (folder)
		closedir(folder);
}

/* A session daemon writes an index with all but its snapshots, whose streams end one by one. */
static bool is_daemons_snapshot(const struct channel_type *channel)
{
	char *index = format("%s/index", channel->folder);
	const bool has_index = !access(index, F_OK);

	free(index);
	return !channel->is_recorded && !has_index;
}

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

static int64_t find_until(const struct scan *scan, unsigned int state)
{
	const struct stream_span *largest = NULL, *last = NULL;
	int64_t until_ns = scan->has_emptied_stream ? INT64_MIN : INT64_MAX,
		first_end_ns = INT64_MAX;

	for (size_t i = 0; i < scan->streams.count; i++) {
		const struct stream_span *stream = scan->streams.records[i];

		if (stream->was_cut || (state & TRACE_CUT && !scan->has_cut_file))
			until_ns = earlier(until_ns, stream->end_ns);
		first_end_ns = earlier(first_end_ns, stream->end_ns);
		largest = !largest || stream->size > largest->size ? stream : largest;
		last = !last || stream->end_ns > last->end_ns ? stream : last;
	}
	if (!last || !scan->wants_ends || state == TRACE_CUT)
		return until_ns;
	/* A limit on the size of files stops the largest first. */
	if (state & TRACE_SHORT_OF_DISK)
		until_ns = earlier(until_ns, largest->end_ns);
	if (state && last->end_ns > INT64_MIN + FLUSH_REACH_NS &&
	    first_end_ns < last->end_ns - FLUSH_REACH_NS)
		return earlier(until_ns, last->end_ns - FLUSH_REACH_NS);
	for (size_t i = 0; i < scan->streams.count; i++) {
		const struct stream_span *stream = scan->streams.records[i];

		if (stream != last && (uint64_t)last->end_ns - stream->end_ns <= FLUSH_REACH_NS)
			until_ns = earlier(until_ns, stream->end_ns);
	}
	return until_ns;
}

struct extent extent_find(const struct channel_type *channel)
{
	const unsigned int open_ended = TRACE_UNFINISHED | TRACE_CUT | TRACE_SHORT_OF_DISK;
	struct scan scan = {.channel = channel,
			    .streams = {.record_size = sizeof(struct stream_span)}};
	struct extent extent = {INT64_MIN, INT64_MAX, 0};

	if (!channel->folder)
		return extent;
	extent.state = trace_state_read(channel->folder);
	if (!channel->clock.hertz)
		return extent;
	scan.wants_ends = extent.state & open_ended || is_daemons_snapshot(channel);
	scan_folder(&scan, channel->folder);
	for (size_t i = 0; i < channel->other_folders.count; i++)
		scan_folder(&scan, channel->other_folders.items[i]);
	for (size_t i = 0; i < scan.streams.count; i++) {
		const struct stream_span *stream = scan.streams.records[i];

		if (stream->first_seq && stream->begin_ns > extent.from_ns)
			extent.from_ns = stream->begin_ns;
	}
	extent.until_ns = find_until(&scan, extent.state & open_ended);
	extent.state |= scan.has_cut_file ? TRACE_CUT : 0;
	map_fini(&scan.streams);
	return extent;
}
