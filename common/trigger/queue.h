/*
 * Notifications on their way from applications to a daemon: a ring of bytes in shared memory,
 * with any number of writers and one reader, which trusts nothing in it.
 *
 * Contract: shared memory, under WIRE_VERSION.
 *
 * A writer claims a slot by swapping `write_pos`, stores the size in the slot's first word, fills
 * the rest, and commits by adding QUEUE_READY to that word. The reader zeroes the slots that it
 * has read, and then moves `read_pos`. A writer that dies before its commit holds up the later
 * slots until the queue is closed; once it is full, further notifications are refused.
 *
 * ORDER(slot-ready): without it the reader could copy a slot that is not yet filled.
 * ORDER(slot-free): without it the reader's zeroing could land on the next writer's bytes.
 * ORDER(bell): without it the reader could miss a slot whose writer found the bell rung.
 */
#ifndef COMMON_TRIGGER_QUEUE_H
#define COMMON_TRIGGER_QUEUE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QUEUE_BYTES (64U << 10)
#define QUEUE_READY (1U << 31)

/* Positions count bytes, and wrap together with the ring. */
struct queue {
	uint32_t write_pos;
	uint32_t read_pos;
	uint32_t bell; /* a futex: writers set it, and the reader clears it before it looks */
	uint32_t is_closed;
	uint32_t words[QUEUE_BYTES / sizeof(uint32_t)];
};

/* With a daemon's own header, a notification then fits one write to its pipe. */
#define QUEUE_MAX_CAPTURE_BYTES (PIPE_BUF - 42)

struct notification {
	uint64_t token;
	unsigned char captures[QUEUE_MAX_CAPTURE_BYTES];
	size_t capture_size; /* not in the queue, where the slot's size tells */
};

/* False if there is no room, or no reader. Async-signal-safe; keeps errno. */
bool queue_push(struct queue *queue, uint64_t token, const unsigned char *captures, size_t size);

/* Wakes the reader. */
void queue_ring_bell(struct queue *queue, bool even_if_rung);

/* The reader's calls. It keeps its own position, which starts at 0. */

enum queue_slot {
	QUEUE_SLOT_NONE, /* also for one that makes no sense */
	QUEUE_SLOT_UNFINISHED,
	QUEUE_SLOT_READY,
};

/* Unless there is none, sets `*end_pos`. Copies a ready slot, giving it a consistent size. */
enum queue_slot queue_peek(const struct queue *queue, uint32_t pos,
			   struct notification *notification, uint32_t *end_pos);

/* Gives the slots between the two positions back to writers. */
void queue_release(struct queue *queue, uint32_t pos, uint32_t end_pos);

/* Returns at once if the bell has rung since the last call. */
void queue_await_bell(struct queue *queue);

#endif
