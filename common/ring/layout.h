/*
 * What one ring keeps in shared memory. doc/internals/ring.md explains the protocol.
 *
 * Contract: shared memory, between builds of one RING_VERSION. Any word may hold anything.
 *
 *   control | 2N descriptors | 7N area records | N crash slots | 7 lanes of N areas of S bytes
 *
 * Packet `seq` lives in slot seq % N of one lane. Lane 0 is written only by restartable
 * sequences on the ring's CPU; an area of another lane only by the holder of its pin.
 *
 *   CLOSED --open--> open --append--> open --freeze--> FROZEN --close--> CLOSED, next packet
 *                      |                                  ^
 *                      |                                  | seal
 *                      +---append---> lent --freeze--> lent, FROZEN
 *
 * 1. Each arrow is one atomic operation on the head. Whatever comes before it is invisible or
 *    harmless, so a thread may stop for good between any two instructions.
 * 2. Descriptors only rise, and only to a value read before the head was seen unchanged.
 * 3. An area has one writer at a time, who touches only the bytes past the head and the note
 *    that the head's parity does not select.
 * 4. While a packet is lent, the tail stands for the head in rule 3, and events commit on it.
 *    Only sequences on the ring's CPU write the tail, but for its frozen bit.
 * 5. No packet opens in an area whose pin the reader holds. The fill of a closed head means
 *    nothing, so the reader changes it to stop an opener that has missed the pin.
 *
 * In C, accesses to the head, tail, floor and descriptors are sequentially consistent, and so is
 * taking a pin. doc/internals/ordering.md lists each ORDER pair that the protocol rests on.
 */
#ifndef COMMON_RING_LAYOUT_H
#define COMMON_RING_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/ctf/format.h"

#define RING_MAGIC UINT64_C(0x676e69722d747375) /* "ust-ring" */
#define RING_VERSION 2

#define RING_LANES 7
#define RING_FAST_LANE 0
#define RING_MIN_SUBBUF_SHIFT 12
#define RING_MAX_SUBBUF_SHIFT 32
#define RING_MAX_SLOT_SHIFT 20
#define RING_MAX_COUNT 8192
#define RING_CRASH_HEADER_SIZE 128
/* A writer maps this much of the next lane with each lane. */
#define RING_GUARD_SIZE 4096

/*
 * The head: parity, CLOSED, FROZEN, a 3-bit route and a position of seq * S + fill.
 * Route 0 is the fast lane, lent to the tail; route r > 0 is lane r - 1.
 * The tail: parity, TAIL_FROZEN and a position.
 */
#define RING_PARITY (UINT64_C(1) << 63)
#define RING_CLOSED (UINT64_C(1) << 62)
#define RING_FROZEN (UINT64_C(1) << 61)
#define RING_ROUTE_SHIFT 58
#define RING_ROUTE_MASK (UINT64_C(7) << RING_ROUTE_SHIFT)
#define RING_TAIL_FROZEN (UINT64_C(1) << 57)
#define RING_POS_MASK (RING_TAIL_FROZEN - 1)

enum ring_loss {
	RING_LOSS_FULL,
	RING_LOSS_TOO_BIG,
	RING_LOSS_NO_MEMORY,
	RING_LOSS_CLOCK,          /* the writer lacks the channel's clock */
	RING_LOSS_UNDECLARED,     /* the daemon gave the event no ID */
	RING_LOSS_UNFORMATTED,    /* the C library could not format its message */
	RING_LOSS_MALFORMED,      /* its payload is shorter than its schema says */
	RING_LOSS_NESTED,         /* it happened within too many others */
	RING_LOSS_NO_RETURN_SLOT, /* a probed call's return could not be caught */
	RING_LOSS_UNANSWERED,     /* the daemon was too slow to give the event an ID */
	RING_LOSS_NO_DESCRIPTOR,  /* the process had no descriptor with which to ask for one */
	RING_LOSS_UNREACHABLE,    /* it could not connect to ask for one */
	RING_LOSS_FOREIGN_CALLER, /* its caller may look its own return address up */
	RING_LOSS_COUNT,
};

enum ring_flag {
	RING_OVERWRITE = 1 << 0,
	RING_SILENT = 1 << 1,   /* the reader has a timer: writers do not wake it */
	RING_RESERVE = 1 << 2,  /* a page fault may fail: back an area before its first use */
	RING_CRASH = 1 << 3,    /* keep the file readable by lttng-crash */
	RING_UNLOCKED = 1 << 4, /* each CPU has a ring and the reader can fence: see seal.c */
	RING_SHARED = 1 << 5, /* all CPUs write it, by the portable path; its packets name no CPU */
};

/* Written once, by the creator. Everyone works from a private copy. */
struct ring_config {
	uint64_t magic;
	uint32_t version;
	uint32_t flags;
	uint8_t subbuf_shift;
	uint8_t slot_shift;
	uint8_t gap_shift; /* a short header spans this many bits less time than it could hold */
	uint8_t unused_shifts[5];
	uint32_t stream_id;
	uint32_t unused;
	int64_t blocking_timeout_us; /* 0: never block; negative: for ever */
	uint64_t clock_fingerprint;
	uint8_t uuid[16];
};

/* The time and running count of the open packet's last event, twice. The parity selects one. */
struct ring_notes {
	uint64_t times[2];
	uint64_t event_totals[2];
};

struct ring_control {
	uint8_t crash_header[RING_CRASH_HEADER_SIZE];
	struct ring_config config;

	/* The cache line of the fast path. */
	uint64_t head;
	uint64_t tail;
	struct ring_notes notes;
	uint64_t floor;          /* no later packet holds an earlier time */
	uint64_t portable_until; /* a hint: packets before this one should be portable */

	uint64_t lost[RING_LOSS_COUNT];
	uint64_t unused_lost[16 - RING_LOSS_COUNT];

	uint64_t consumed_pos;       /* the reader's; with RING_CRASH, overwriters' too */
	uint64_t crash_produced_pos; /* the end of the newest packet that lttng-crash may read */
	uint32_t room;               /* futex: the reader freed a slot */
	uint32_t bell;               /* futex, ring 0 only: a packet of the channel closed */
	uint32_t reader;             /* robust futex, ring 0 only: dies with the reader */
	uint32_t declared;           /* ring 0 only: the daemon has described the channel */
	uint32_t lost_tail; /* a closer found the tail written over; the reader clears it */
	uint32_t unused_cold[7];
};

/* Twice as many as slots, so that preparing a packet spares the one that it will overwrite. */
struct ring_descriptor {
	uint64_t begin_time;
	uint64_t end_time;
	uint64_t end; /* position * 8 + lane */
	uint64_t event_total;
	uint64_t lost_total;
};

#define RING_BACKING_ERA (UINT64_C(1) << 40)

struct ring_area {
	uint64_t pin; /* 0, or the thread that is writing here, or the reader that is emptying it */
	uint64_t backing; /* the bytes that have memory, plus RING_BACKING_ERA for each emptying */
	struct ring_notes notes;
	uint64_t crash_record_off; /* lttng-crash follows these two to the bytes */
	uint64_t crash_data_off;
};

struct ring_crash_slot {
	uint64_t end_pos;
	uint64_t area; /* lap << 32 | index of the area */
};

_Static_assert(offsetof(struct ring_control, head) == 192, "the head starts a cache line");
_Static_assert(sizeof(struct ring_control) == 448, "the layout is the same everywhere");
_Static_assert(sizeof(struct ring_area) == 64, "an area's record is a cache line");

#endif
