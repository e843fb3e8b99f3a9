/* One process's view of a ring, and the steps that writers and the reader share. */
#ifndef COMMON_RING_RING_H
#define COMMON_RING_RING_H

#include <time.h>

#include "common/base/clock.h"
#include "common/base/compiler.h"
#include "common/base/futex.h"
#include "common/base/sealed.h"
#include "common/ring/layout.h"

/* Private, so that no index depends on what shared memory holds. */
struct ring {
	struct ring_config config;
	uint32_t idx;
	uint32_t header_size;
	uint64_t subbuf_size;
	uint64_t slot_count;
	size_t map_size; /* of the first mapping: the control words, and the first lane or all */
	struct ring_control *control; /* the start of the mapping; NULL if there is none */
	struct ring_descriptor *descriptors;
	struct ring_area *areas;
	struct ring_crash_slot *crash_slots;
	unsigned char *lanes[RING_LANES]; /* NULL until this process needs it */
};

struct ring_note {
	uint64_t time;
	uint64_t event_total;
};

enum ring_step {
	RING_STEP_DONE,
	RING_STEP_RETRY,     /* read the head again */
	RING_STEP_ABORTED,   /* the kernel interrupted a restartable sequence */
	RING_STEP_ELSEWHERE, /* only a fence, or a thread on the ring's CPU, can close the packet */
	RING_STEP_FULL,      /* the reader has not freed the slot */
	RING_STEP_PINNED,    /* stalled writers hold every portable area of the slot */
	RING_STEP_NO_MEMORY, /* the area's pages cannot be had */
};

/* Tests stop or kill a thread at these points. */
enum ring_hook {
	RING_HOOK_OPEN_STAMPED,
	RING_HOOK_OPEN_PREPARED,
	RING_HOOK_OPENED,
	RING_HOOK_PINNED,
	RING_HOOK_APPEND_STAMPED,
	RING_HOOK_APPEND_COPIED,
	RING_HOOK_APPENDED,
	RING_HOOK_SEAL_BEGUN,
	RING_HOOK_SEAL_FROZEN,
	RING_HOOK_SEAL_FENCED,
	RING_HOOK_SEAL_CHECKED,
	RING_HOOK_CLOSE_BEGUN,
	RING_HOOK_CLOSE_CHECKED,
	RING_HOOK_CLOSE_PREPARED,
	RING_HOOK_CLOSED,
	RING_HOOK_READ_DESCRIBED,
	RING_HOOK_CLAIMED,
	RING_HOOK_COUNT,
};

void ring_hook(enum ring_hook point);

#ifdef RING_WITH_HOOKS
#define RING_HOOK(point) ring_hook(RING_HOOK_##point)
#else
#define RING_HOOK(point) ((void)0)
#endif

/* file.c */

/* Lays a ring out in an empty file, and maps it. Fills in the magic and version. */
int ring_create(struct ring *ring, const struct ring_config *config, uint32_t idx,
		int fd) MUST_CHECK;

/* Maps only the fast lane, since mlockall() counts and fills whatever is mapped. */
int ring_map(struct ring *ring, uint32_t idx, int fd) MUST_CHECK;
void ring_unmap(struct ring *ring);

/* Maps a lane, unless it is mapped. Async-signal-safe and thread-safe. */
bool ring_use_lane(struct ring *ring, unsigned int lane) MUST_CHECK;

/* What this process has mapped of all its rings. */
struct ring_usage {
	uint64_t ring_count;
	uint64_t lane_count;
	uint64_t size;
};

struct ring_usage ring_usage(void);

/* Faults these bytes of a lane in. False if they cannot be. */
bool ring_populate(unsigned char *bytes, size_t size);

/* Faults in the first `size` bytes of an area, unless that was done. False if it cannot be. */
bool ring_back(struct ring *ring, uint64_t area_idx, uint64_t size);

/* False once the program has sandboxed itself: a write then makes only futex and ID calls. */
bool ring_may_call_system(void);

/* packet.c */

/* Whether packet `seq` may be opened. Meaningless once it has been. */
bool ring_has_room(const struct ring *ring, uint64_t seq);

/* Opens the packet that a closed `head` names. RING_FROZEN in `flags` keeps it empty. */
enum ring_step ring_open(struct ring *ring, const struct clock_source *clock, uint64_t head,
			 unsigned int lane, uint64_t flags);

/* Makes sure that the packet that a closed `head` names will begin no earlier than now. */
bool ring_prepare_open(const struct ring *ring, const struct clock_source *clock, uint64_t head);

/* Stops all appends to the open packet, so that a slow closer cannot starve. */
void ring_freeze(const struct ring *ring);

/* Closes the packet of `head`, which is not lent. False if the head has moved. */
bool ring_close(struct ring *ring, const struct clock_source *clock, uint64_t head);

/* The time and count that the next event of `head`'s packet follows. */
struct ring_note ring_last_note(const struct ring *ring, uint64_t head);

uint64_t ring_lost_total(const struct ring *ring);

/* The header's constant fields, and zeros. */
struct ctf_packet_header ring_blank_header(const struct ring *ring);

/* seal.c */

/* Returns once every store that the CPU had begun can be seen. False if it cannot tell. */
typedef bool ring_fencer(uint32_t cpu);

/*
 * Tries to move the last commit of a lent and frozen packet from the tail to the head. An event
 * passes no `fence`, which would take too long.
 */
enum ring_step ring_seal(const struct ring *ring, uint64_t head, ring_fencer *fence);

/* The two halves of that, for a caller whose one fence in between serves many rings. */
struct ring_seal {
	uint64_t head;
	uint64_t tail;
};

bool ring_seal_begin(const struct ring *ring, uint64_t head, struct ring_seal *seal) MUST_CHECK;
void ring_seal_end(const struct ring *ring, struct ring_seal seal);

/* Disturbs no one, but takes some 10 ms. It fences every CPU. */
ring_fencer ring_fence_slowly;

/* The CPU, or -1. It does not ask the rseq area, which in a child of vfork() is the parent's. */
int ring_true_cpu(void);

/* fence.c: for readers. */

/* Whether this process could read rings that are RING_UNLOCKED. */
bool ring_can_fence(void);

ring_fencer ring_fence;

/* pin.c */

void ring_pins_init(void);
bool ring_try_pin(struct ring_area *area);
void ring_unpin(struct ring_area *area);

/* Whether the calling thread holds the pin. It may mistake one thread in a thousand for it. */
bool ring_holds_pin(const struct ring_area *area);

/* A portable lane whose area for packet `seq` no live writer holds, else RING_FAST_LANE. */
unsigned int ring_free_lane(const struct ring *ring, uint64_t seq);

/* crash.c */

void ring_crash_format(const struct ring *ring);

/* Shows lttng-crash the packet of `head`, up to the head. */
void ring_crash_publish(struct ring *ring, uint64_t head);

static inline uint64_t ring_load(const uint64_t *word)
{
	return __atomic_load_n(word, __ATOMIC_SEQ_CST);
}

static inline bool ring_swap(uint64_t *word, uint64_t expected, uint64_t value)
{
	return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

static inline uint64_t ring_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline void ring_raise(uint64_t *word, uint64_t value)
{
	uint64_t seen = ring_load(word);

	while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true,
							    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		;
}

static inline uint64_t ring_head(const struct ring *ring)
{
	return ring_load(&ring->control->head);
}

static inline uint64_t ring_seq(const struct ring *ring, uint64_t head)
{
	return (head & RING_POS_MASK) >> ring->config.subbuf_shift;
}

static inline uint64_t ring_fill(const struct ring *ring, uint64_t head)
{
	return head & (ring->subbuf_size - 1);
}

static inline uint64_t ring_route(unsigned int lane)
{
	return (uint64_t)(lane + 1) << RING_ROUTE_SHIFT;
}

static inline bool ring_is_lent(uint64_t head)
{
	return !(head & (RING_CLOSED | RING_ROUTE_MASK));
}

/* The word that tells how far the open packet of `head` has got. */
static inline uint64_t ring_last_commit(const struct ring *ring, uint64_t head)
{
	return ring_is_lent(head) ? ring_load(&ring->control->tail) : head;
}

static inline unsigned int ring_lane(uint64_t head)
{
	unsigned int route = (head & RING_ROUTE_MASK) >> RING_ROUTE_SHIFT;

	return route ? route - 1 : RING_FAST_LANE;
}

/* Or rseq writers would open fast packets, only for portable ones to close them early. */
static inline void ring_ask_for_portable_packet(const struct ring *ring, uint64_t head)
{
	uint64_t until = ring_seq(ring, head) + 2;

	if (ring_load(&ring->control->portable_until) != until)
		__atomic_store_n(&ring->control->portable_until, until, __ATOMIC_RELAXED);
}

static inline struct ring_descriptor *ring_descriptor(const struct ring *ring, uint64_t seq)
{
	return &ring->descriptors[seq & (2 * ring->slot_count - 1)];
}

static inline uint64_t ring_area_idx(const struct ring *ring, unsigned int lane, uint64_t seq)
{
	return lane * ring->slot_count + (seq & (ring->slot_count - 1));
}

static inline uint64_t ring_head_area_idx(const struct ring *ring, uint64_t head)
{
	return ring_area_idx(ring, ring_lane(head), ring_seq(ring, head));
}

/* Where events go unless something is in their way. */
static inline unsigned int ring_usual_lane(const struct ring *ring, bool has_rseq)
{
	return RING_FAST_LANE + (!has_rseq || (ring->config.flags & RING_SHARED));
}

static inline bool ring_is_pinned(const struct ring *ring, unsigned int lane, uint64_t seq)
{
	return ring_load(&ring->areas[ring_area_idx(ring, lane, seq)].pin);
}

/* NULL if the lane is not mapped. */
static inline unsigned char *ring_lane_bytes(const struct ring *ring, unsigned int lane)
{
	return __atomic_load_n(&ring->lanes[lane], __ATOMIC_ACQUIRE);
}

/* The area's lane must be mapped. */
static inline unsigned char *ring_area_bytes(const struct ring *ring, uint64_t area_idx)
{
	return ring_lane_bytes(ring, area_idx >> ring->config.slot_shift) +
	       ((area_idx & (ring->slot_count - 1)) << ring->config.subbuf_shift);
}

static inline struct ring_notes *ring_notes(const struct ring *ring, uint64_t head)
{
	return ring_lane(head) == RING_FAST_LANE
		       ? &ring->control->notes
		       : &ring->areas[ring_head_area_idx(ring, head)].notes;
}

/* The note that `head`'s parity selects. One more than the head's sign, which is quick to get. */
static inline unsigned int ring_note_idx(uint64_t head)
{
	return !(head & RING_PARITY);
}

static inline struct ring_note ring_read_note(const struct ring_notes *notes, unsigned int idx)
{
	return (struct ring_note){ring_load(&notes->times[idx]),
				  ring_load(&notes->event_totals[idx])};
}

static inline void ring_write_note(struct ring_notes *notes, unsigned int idx,
				   struct ring_note note)
{
	__atomic_store_n(&notes->times[idx], note.time, __ATOMIC_RELAXED);
	__atomic_store_n(&notes->event_totals[idx], note.event_total, __ATOMIC_RELAXED);
}

#endif
