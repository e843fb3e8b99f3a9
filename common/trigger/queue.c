#include "common/trigger/queue.h"

#include <errno.h>
#include <string.h>

#include "common/base/compiler.h"
#include "common/base/futex.h"

#define WORD sizeof(uint32_t)
#define HEAD_BYTES offsetof(struct notification, captures)
/*
 * So the queue holds no more notifications than the daemon's pipe. LTTng-tools expects discards
 * once a program has sent two pipes' worth that nobody reads.
 */
#define LEAST_SPAN 48

static uint32_t slot_span(size_t size)
{
	const uint32_t span = WORD + round_up(size, WORD);

	return span < LEAST_SPAN ? LEAST_SPAN : span;
}

static size_t word_idx(uint32_t pos)
{
	return pos % QUEUE_BYTES / WORD;
}

/* Byte by byte: a sanitizer would see memcpy(), but not the other process that orders it. */
static void copy_in(struct queue *queue, uint32_t pos, const void *bytes, size_t size)
{
	unsigned char *ring = (unsigned char *)queue->words;

	for (size_t i = 0; i < size; i++)
		__atomic_store_n(&ring[(pos + i) % QUEUE_BYTES], ((const unsigned char *)bytes)[i],
				 __ATOMIC_RELAXED);
}

static bool claim(struct queue *queue, uint32_t span, uint32_t *pos)
{
	*pos = __atomic_load_n(&queue->write_pos, __ATOMIC_ACQUIRE);
	do {
		/* ORDER(slot-free), acquire half. If it is past `*pos`, the swap fails. */
		const uint32_t read_pos = __atomic_load_n(&queue->read_pos, __ATOMIC_ACQUIRE);

		if ((int32_t)(*pos + span - read_pos) > (int32_t)QUEUE_BYTES)
			return false;
	} while (!__atomic_compare_exchange_n(&queue->write_pos, pos, *pos + span, true,
					      __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE));
	return true;
}

bool queue_push(struct queue *queue, uint64_t token, const unsigned char *captures, size_t size)
{
	uint32_t pos;

	if (size > QUEUE_MAX_CAPTURE_BYTES ||
	    __atomic_load_n(&queue->is_closed, __ATOMIC_RELAXED) ||
	    !claim(queue, slot_span(HEAD_BYTES + size), &pos))
		return false;
	__atomic_store_n(&queue->words[word_idx(pos)], HEAD_BYTES + size, __ATOMIC_RELAXED);
	copy_in(queue, pos + WORD, &token, HEAD_BYTES);
	copy_in(queue, pos + WORD + HEAD_BYTES, captures, size);
	/* ORDER(slot-ready), release half. */
	__atomic_store_n(&queue->words[word_idx(pos)], (HEAD_BYTES + size) | QUEUE_READY,
			 __ATOMIC_RELEASE);
	queue_ring_bell(queue, false);
	return true;
}

void queue_ring_bell(struct queue *queue, bool even_if_rung)
{
	const int saved_errno = errno;

	/* ORDER(bell), release half. */
	if (!__atomic_exchange_n(&queue->bell, 1, __ATOMIC_ACQ_REL) || even_if_rung)
		futex_wake(&queue->bell, FUTEX_ACROSS_PROCESSES);
	errno = saved_errno;
}

void queue_await_bell(struct queue *queue)
{
	futex_wait(&queue->bell, FUTEX_ACROSS_PROCESSES, 0, -1);
	/* ORDER(bell), acquire half. */
	__atomic_exchange_n(&queue->bell, 0, __ATOMIC_ACQ_REL);
}

enum queue_slot queue_peek(const struct queue *queue, uint32_t pos,
			   struct notification *notification, uint32_t *end_pos)
{
	/* ORDER(slot-ready), acquire half. */
	const uint32_t word = __atomic_load_n(&queue->words[word_idx(pos)], __ATOMIC_ACQUIRE);
	const size_t size = word & ~QUEUE_READY, start = (pos + WORD) % QUEUE_BYTES;
	const size_t first = size < QUEUE_BYTES - start ? size : QUEUE_BYTES - start;

	if (size < HEAD_BYTES || size > HEAD_BYTES + QUEUE_MAX_CAPTURE_BYTES)
		return QUEUE_SLOT_NONE;
	*end_pos = pos + slot_span(size);
	if (!(word & QUEUE_READY))
		return QUEUE_SLOT_UNFINISHED;
	memcpy(notification, (const unsigned char *)queue->words + start, first);
	memcpy((unsigned char *)notification + first, queue->words, size - first);
	notification->capture_size = size - HEAD_BYTES;
	return QUEUE_SLOT_READY;
}

void queue_release(struct queue *queue, uint32_t pos, uint32_t end_pos)
{
	for (; pos != end_pos; pos += WORD)
		__atomic_store_n(&queue->words[word_idx(pos)], 0, __ATOMIC_RELAXED);
	/* ORDER(slot-free), release half. */
	__atomic_store_n(&queue->read_pos, end_pos, __ATOMIC_RELEASE);
}
