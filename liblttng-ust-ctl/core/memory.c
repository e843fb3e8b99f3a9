/* A data stream's memory: taking it early, showing how much is in use, and giving it back. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/ring/rseq.h"

static unsigned int usual_lane(const consumer_stream *stream)
{
	return ring_usual_lane(&stream->reader.ring, PROCESSOR_HAS_RSEQ);
}

static off_t area_off(const struct ring *ring, uint64_t area_idx)
{
	return ring_area_bytes(ring, area_idx) - (unsigned char *)ring->control;
}

static bool has_memory(const consumer_stream *stream, uint64_t area_idx, uint64_t area_count)
{
	const struct ring *ring = &stream->reader.ring;
	const off_t start = area_off(ring, area_idx);
	const off_t data = lseek(stream->ring_fd, start, SEEK_DATA);

	return data >= 0 && (uint64_t)(data - start) < area_count * ring->subbuf_size;
}

static size_t copy_size(const consumer_stream *stream)
{
	return round_up(stream->reader.ring.subbuf_size, getpagesize());
}

/* The reader's own memory: a page for empty packets, and then a sub-buffer for copies. */
static size_t lent_size(const consumer_stream *stream)
{
	return getpagesize() + copy_size(stream);
}

/* Shared, though with nobody, since only then can the view map it too. */
int stream_lend_memory(consumer_stream *stream)
{
	unsigned char *start = mmap(NULL, lent_size(stream), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		return -errno;
	stream->reader.blank = start;
	stream->reader.copy = start + getpagesize();
	return ring_populate(start, 1) ? 0 : -ENOMEM;
}

int stream_preallocate(consumer_stream *stream)
{
	struct ring *ring = &stream->reader.ring;
	const uint64_t first_idx = ring_area_idx(ring, usual_lane(stream), 0);
	/* This fails cleanly if memory is short, and serves kernels that cannot fault pages in. */
	const int error = posix_fallocate(stream->ring_fd, area_off(ring, first_idx),
					  (off_t)(ring->slot_count * ring->subbuf_size));

	stream->is_preallocated = true;
	for (uint64_t i = 0; !error && i < ring->slot_count; i++) {
		if (!ring_back(ring, first_idx + i, ring->subbuf_size))
			return -ENOMEM;
	}
	/* Then a snapshot needs no further memory either. */
	if (!error && !ring_populate(stream->reader.copy, copy_size(stream)))
		return -ENOMEM;
	return -error;
}

static void drop_view(consumer_stream *stream)
{
	if (stream->view)
		munmap(stream->view, stream->view_size);
	stream->view = NULL;
	stream->view_size = 0;
}

void stream_drop_memory(consumer_stream *stream)
{
	drop_view(stream);
	if (!stream->reader.blank)
		return;
	munmap(stream->reader.blank, lent_size(stream));
	stream->reader.blank = stream->reader.copy = NULL;
}

static bool add_lent_to_view(consumer_stream *stream)
{
	if (mremap(stream->reader.blank, 0, lent_size(stream), MREMAP_MAYMOVE | MREMAP_FIXED,
		   stream->view + stream->view_size) == MAP_FAILED)
		return false;
	stream->view_size += lent_size(stream);
	return true;
}

/* Appends the pages that hold this part of the file. */
static bool add_to_view(consumer_stream *stream, off_t start, size_t size)
{
	const size_t page_size = getpagesize(), skew = start % page_size;

	size = round_up(size, page_size);
	if (mmap(stream->view + stream->view_size, size, PROT_NONE, MAP_SHARED | MAP_FIXED,
		 stream->ring_fd, start - (off_t)skew) == MAP_FAILED)
		return false;
	stream->view_size += size;
	return true;
}

/* All that is in use, side by side. The whole ring would seem far too large. */
static int make_view(consumer_stream *stream, uint64_t unused)
{
	const struct ring *ring = &stream->reader.ring;
	const size_t room =
		ring->map_size + (RING_LANES + 1) * (size_t)getpagesize() + lent_size(stream);
	void *view =
		mmap(NULL, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	bool is_whole;

	(void)unused;
	if (view == MAP_FAILED)
		return -errno;
	drop_view(stream);
	stream->view = view;
	is_whole = add_to_view(stream, 0, area_off(ring, 0)) && add_lent_to_view(stream);
	for (unsigned int lane = 0; lane < RING_LANES && is_whole; lane++) {
		const uint64_t first_idx = ring_area_idx(ring, lane, 0);

		if (lane == usual_lane(stream) || has_memory(stream, first_idx, ring->slot_count))
			is_whole = add_to_view(stream, area_off(ring, first_idx),
					       ring->slot_count * ring->subbuf_size);
	}
	munmap(stream->view + stream->view_size, room - stream->view_size);
	return is_whole ? 0 : -ENOMEM;
}

int consumer_view_memory(consumer_stream *stream, void **start, size_t *size)
{
	const int error = data_stream_run(stream, make_view, 0);

	if (!error) {
		*start = stream->view;
		*size = stream->view_size;
	}
	return error;
}

static int describe_slot(consumer_stream *stream, uint64_t seq)
{
	struct ring_reader *reader = &stream->reader;
	const struct ring *ring = &reader->ring;

	stream->slot =
		(struct ring_slot){seq, ring_load(&ring_descriptor(ring, seq)->end_time), false};
	ring_reader_sync(reader);
	if (seq >= reader->produced_seq ||
	    reader->produced_seq + !!reader->open_fill > seq + ring->slot_count)
		return -ENOENT;
	for (unsigned int lane = 0; lane < RING_LANES; lane++)
		stream->slot.has_memory |= has_memory(stream, ring_area_idx(ring, lane, seq), 1);
	return 0;
}

int consumer_describe_slot(consumer_stream *stream, uint64_t seq, struct ring_slot *slot)
{
	const int error = data_stream_run(stream, describe_slot, seq);

	if (!error)
		*slot = stream->slot;
	return error;
}

static int reclaim(consumer_stream *stream, uint64_t seq)
{
	struct ring_reader *reader = &stream->reader;
	int result = -ENOENT;

	for (unsigned int lane = 0; lane < RING_LANES && !stream->held; lane++) {
		if (has_memory(stream, ring_area_idx(&reader->ring, lane, seq), 1) &&
		    !ring_reader_reclaim(reader, seq, lane))
			result = 0;
	}
	if (!result) {
		reader->copy_is_valid = false;
		madvise(reader->copy, copy_size(stream), MADV_REMOVE);
	}
	/* Preallocated slots that no packet has reached are older still. */
	if (!result && stream->is_preallocated) {
		ring_reader_reclaim_unused(reader, usual_lane(stream));
		stream->is_preallocated = false;
	}
	return result;
}

int consumer_reclaim(consumer_stream *stream, uint64_t seq)
{
	return data_stream_run(stream, reclaim, seq);
}
