/* Sizing, mapping and backing a ring's file. */
#include "common/ring/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/sandbox.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define DATA_ALIGNMENT 4096

struct offsets {
	uint64_t areas;
	uint64_t crash_slots;
	uint64_t data;
	uint64_t end;
};

static struct ring_usage usage;

static void count_usage(int64_t ring_count, int64_t lane_count, int64_t size)
{
	__atomic_add_fetch(&usage.ring_count, ring_count, __ATOMIC_RELAXED);
	__atomic_add_fetch(&usage.lane_count, lane_count, __ATOMIC_RELAXED);
	__atomic_add_fetch(&usage.size, size, __ATOMIC_RELAXED);
}

struct ring_usage ring_usage(void)
{
	return (struct ring_usage){__atomic_load_n(&usage.ring_count, __ATOMIC_RELAXED),
				   __atomic_load_n(&usage.lane_count, __ATOMIC_RELAXED),
				   __atomic_load_n(&usage.size, __ATOMIC_RELAXED)};
}

bool ring_may_call_system(void)
{
	return !lttng_ust_private_is_sandboxed();
}

static int lay_out(const struct ring_config *config, struct offsets *offsets)
{
	uint64_t slots;

	if (config->subbuf_shift < RING_MIN_SUBBUF_SHIFT ||
	    config->subbuf_shift > RING_MAX_SUBBUF_SHIFT ||
	    config->slot_shift > RING_MAX_SLOT_SHIFT ||
	    config->gap_shift >= CTF_COMPACT_TIME_BITS ||
	    ((config->flags & RING_OVERWRITE) && config->slot_shift == 0))
		return -EINVAL;
	slots = UINT64_C(1) << config->slot_shift;
	offsets->areas =
		round_up(sizeof(struct ring_control) + 2 * slots * sizeof(struct ring_descriptor),
			 sizeof(struct ring_area));
	offsets->crash_slots = offsets->areas + RING_LANES * slots * sizeof(struct ring_area);
	offsets->data = round_up(offsets->crash_slots + slots * sizeof(struct ring_crash_slot),
				 DATA_ALIGNMENT);
	offsets->end = offsets->data + (RING_LANES * slots << config->subbuf_shift);
	return 0;
}

static int map(struct ring *ring, const struct ring_config *config, const struct offsets *offsets,
	       uint32_t idx, int fd, unsigned int lane_count)
{
	uint64_t lane_size = (offsets->end - offsets->data) / RING_LANES;
	size_t size = lane_count == RING_LANES
			      ? offsets->end
			      : offsets->data + lane_count * lane_size + RING_GUARD_SIZE;
	unsigned char *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (base == MAP_FAILED)
		return -errno;
	/* A core dump would give every sparse page real memory. */
	madvise(base, size, MADV_DONTDUMP);
	*ring = (struct ring){
		.config = *config,
		.idx = idx,
		.header_size = config->flags & RING_SHARED
				       ? offsetof(struct ctf_packet_header, cpu_id)
				       : CTF_PACKET_HEADER_SIZE,
		.subbuf_size = UINT64_C(1) << config->subbuf_shift,
		.slot_count = UINT64_C(1) << config->slot_shift,
		.map_size = size,
		.control = (void *)base,
		.descriptors = (void *)(base + sizeof(struct ring_control)),
		.areas = (void *)(base + offsets->areas),
		.crash_slots = (void *)(base + offsets->crash_slots),
	};
	for (unsigned int lane = 0; lane < lane_count; lane++)
		ring->lanes[lane] = base + offsets->data + lane * lane_size;
	count_usage(1, lane_count, (int64_t)size);
	return 0;
}

static bool can_populate(void)
{
	/* An empty range only checks the advice. */
	return !madvise(NULL, 0, MADV_POPULATE_WRITE);
}

int ring_create(struct ring *ring, const struct ring_config *config, uint32_t idx, int fd)
{
	struct ring_config complete = *config;
	struct offsets offsets;
	int error = lay_out(config, &offsets);

	complete.magic = RING_MAGIC;
	complete.version = RING_VERSION;
	if (!error)
		error = sealed_file_resize(fd, offsets.end);
	if (!error && (config->flags & RING_RESERVE))
		error = -posix_fallocate(fd, 0, can_populate() ? offsets.data : offsets.end);
	if (!error)
		error = map(ring, &complete, &offsets, idx, fd, RING_LANES);
	if (error)
		return error;
	ring->control->config = complete;
	ring->control->head = RING_CLOSED;
	if (config->flags & RING_CRASH)
		ring_crash_format(ring);
	return 0;
}

/* Maps the file again, from the page at `start` on. That needs no descriptor. */
static unsigned char *map_again(void *start, size_t size)
{
	void *copy = mremap(start, 0, size, MREMAP_MAYMOVE);

	return copy == MAP_FAILED ? NULL : copy;
}

/* Emulators such as valgrind cannot. */
static bool can_map_again(int fd)
{
	void *page = mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0);
	void *copy = page == MAP_FAILED ? NULL : map_again(page, getpagesize());

	if (page != MAP_FAILED)
		munmap(page, 1);
	if (copy)
		munmap(copy, 1);
	return copy;
}

int ring_map(struct ring *ring, uint32_t idx, int fd)
{
	struct ring_config config;
	struct offsets offsets;
	struct stat status;
	ssize_t size = pread(fd, &config, sizeof(config), offsetof(struct ring_control, config));

	if (size < 0 || fstat(fd, &status))
		return -errno;
	if (size != sizeof(config) || config.magic != RING_MAGIC ||
	    config.version != RING_VERSION || lay_out(&config, &offsets) ||
	    (uint64_t)status.st_size != offsets.end)
		return -EPROTO;
	return map(ring, &config, &offsets, idx, fd, can_map_again(fd) ? 1 : RING_LANES);
}

/* Lanes and areas start on a page only where a page has 4 KiB. */
static size_t page_skew(const unsigned char *bytes)
{
	return (uintptr_t)bytes % (size_t)getpagesize();
}

static uint64_t lane_size(const struct ring *ring)
{
	return ring->slot_count * ring->subbuf_size;
}

/* With its guard, from which the next lane can be mapped. */
static size_t lane_map_size(const struct ring *ring, const unsigned char *bytes)
{
	return page_skew(bytes) + lane_size(ring) + RING_GUARD_SIZE;
}

void ring_unmap(struct ring *ring)
{
	if (!ring->control)
		return;
	for (unsigned int lane = 0; lane < RING_LANES && ring->lanes[lane]; lane++) {
		unsigned char *bytes = ring->lanes[lane];
		const bool is_apart = (uintptr_t)bytes - (uintptr_t)ring->control >= ring->map_size;

		if (is_apart)
			munmap(bytes - page_skew(bytes), lane_map_size(ring, bytes));
		count_usage(0, -1, is_apart ? -(int64_t)lane_map_size(ring, bytes) : 0);
	}
	munmap(ring->control, ring->map_size);
	count_usage(-1, 0, -(int64_t)ring->map_size);
	ring->control = NULL;
}

/* The lane before it is mapped. */
static bool map_lane(struct ring *ring, unsigned int lane)
{
	unsigned char *guard = ring_lane_bytes(ring, lane - 1) + lane_size(ring), *none = NULL;
	size_t skew = page_skew(guard), size = lane_map_size(ring, guard);
	unsigned char *start = ring_may_call_system() ? map_again(guard - skew, size) : NULL;

	if (!start)
		return false;
	if (__atomic_compare_exchange_n(&ring->lanes[lane], &none, start + skew, false,
					__ATOMIC_RELEASE, __ATOMIC_RELAXED))
		count_usage(0, 1, (int64_t)size);
	else
		munmap(start, size);
	return true;
}

bool ring_use_lane(struct ring *ring, unsigned int lane)
{
	for (unsigned int next = 1; !ring_lane_bytes(ring, lane); next++) {
		if (!ring_lane_bytes(ring, next) && !map_lane(ring, next))
			return false;
	}
	return true;
}

/* A shared futex call faults its page in for writing, and fails where a store would raise SIGBUS.
 */
static bool back_by_futex(unsigned char *bytes, size_t size)
{
	for (size_t off = 0; off < size; off += DATA_ALIGNMENT) {
		if (syscall(SYS_futex, bytes + off, FUTEX_WAKE, 1, NULL, NULL, 0) < 0)
			return false;
	}
	return true;
}

bool ring_populate(unsigned char *bytes, size_t size)
{
	size_t skew = page_skew(bytes);

	if (!ring_may_call_system())
		return back_by_futex(bytes, size);
	/* EINVAL is a kernel before 5.14, where the creator has allocated the whole file. */
	return !madvise(bytes - skew, size + skew, MADV_POPULATE_WRITE) || errno == EINVAL;
}

bool ring_back(struct ring *ring, uint64_t area_idx, uint64_t size)
{
	uint64_t *backing = &ring->areas[area_idx].backing;
	const uint64_t seen = ring_load(backing);

	if (seen % RING_BACKING_ERA >= size)
		return true;
	if (!ring_use_lane(ring, area_idx >> ring->config.slot_shift) ||
	    !ring_populate(ring_area_bytes(ring, area_idx), size))
		return false;
	/* If the reader has emptied the area meanwhile, its word is already larger. */
	ring_raise(backing, seen - seen % RING_BACKING_ERA + size);
	return true;
}
