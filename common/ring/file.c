/* Sizing, mapping and backing a ring's file. */
#include "common/ring/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

static int lay_out(const struct ring_config *config, struct offsets *offsets)
{
	uint64_t slots;

	if (config->subbuf_shift < RING_MIN_SUBBUF_SHIFT ||
	    config->subbuf_shift > RING_MAX_SUBBUF_SHIFT ||
	    config->slot_shift > RING_MAX_SLOT_SHIFT ||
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
	unsigned char *base = mmap(NULL, offsets->end, PROT_NONE, MAP_SHARED, fd, 0);

	if (base == MAP_FAILED)
		return -errno;
	if (mprotect(base, offsets->data + lane_count * lane_size, PROT_READ | PROT_WRITE)) {
		munmap(base, offsets->end);
		return -ENOMEM;
	}
	/* A core dump would give every sparse page real memory. */
	madvise(base, offsets->end, MADV_DONTDUMP);
	*ring = (struct ring){
		.config = *config,
		.idx = idx,
		.usable_lanes = (1U << lane_count) - 1,
		.subbuf_size = UINT64_C(1) << config->subbuf_shift,
		.slot_count = UINT64_C(1) << config->slot_shift,
		.map_size = offsets->end,
		.control = (void *)base,
		.descriptors = (void *)(base + sizeof(struct ring_control)),
		.areas = (void *)(base + offsets->areas),
		.crash_slots = (void *)(base + offsets->crash_slots),
		.data = base + offsets->data,
	};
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
	/* With these flags, those who open and close packets touch the lanes too. */
	return map(ring, &config, &offsets, idx, fd,
		   config.flags & (RING_RESERVE | RING_CRASH) ? RING_LANES : 1);
}

void ring_unmap(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, ring->map_size);
	ring->control = NULL;
}

/* Areas start on a page only where a page has 4 KiB. */
static size_t page_skew(const unsigned char *bytes)
{
	return (uintptr_t)bytes % (size_t)getpagesize();
}

bool ring_use_lane(struct ring *ring, unsigned int lane)
{
	unsigned char *bytes = ring_area_bytes(ring, ring_area_idx(ring, lane, 0));

	if (__atomic_load_n(&ring->usable_lanes, __ATOMIC_ACQUIRE) & 1U << lane)
		return true;
	if (mprotect(bytes - page_skew(bytes),
		     page_skew(bytes) + ring->slot_count * ring->subbuf_size,
		     PROT_READ | PROT_WRITE))
		return false;
	__atomic_fetch_or(&ring->usable_lanes, 1U << lane, __ATOMIC_RELEASE);
	return true;
}

bool ring_back(const struct ring *ring, uint64_t area_idx, uint64_t size)
{
	uint64_t *backed_size = &ring->areas[area_idx].backed_size;
	unsigned char *bytes = ring_area_bytes(ring, area_idx);
	size_t skew = page_skew(bytes);

	if (ring_load(backed_size) >= size)
		return true;
	/* EINVAL is a kernel before 5.14, where the creator has allocated the whole file. */
	if (madvise(bytes - skew, size + skew, MADV_POPULATE_WRITE) && errno != EINVAL)
		return false;
	ring_raise(backed_size, size);
	return true;
}
