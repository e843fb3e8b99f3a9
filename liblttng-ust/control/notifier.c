/*
 * Application threads have no descriptor for the daemon's pipe, so they queue notifications for
 * the listener.
 *
 * The queue is a ring of bytes with any number of writers and one reader. A writer claims space
 * by swapping `write_pos`, fills it, and stores the slot's size last. The reader stops at a size
 * of 0, and zeroes what it has read before it moves `read_pos`.
 *
 * ORDER(slot-ready): without it the reader could copy a slot that is not yet filled.
 * ORDER(slot-free): without it the reader's zeroing could land on the next writer's bytes.
 */
#include "liblttng-ust/control/notifier.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/ring/counter.h"
#include "common/wire/socket.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/handoff.h"

#define QUEUE_BYTES (256U << 10)
#define FULL_PIPE_PATIENCE_MS 50
#define WRITES_IN_A_TURN 16

struct slot {
	uint32_t size; /* of the notification that follows */
	uint32_t error_idx;
};

struct notifier_queue {
	uint32_t write_pos, read_pos; /* they wrap together with the ring */
	struct slot slots[QUEUE_BYTES / sizeof(struct slot)];
};

struct notifier_counter {
	struct counter_part part;
	struct notifier_counter *older;
};

/* Whole notifications, few enough for the pipe to take all or none. */
struct parcel {
	unsigned char bytes[PIPE_BUF];
	size_t size;
	uint32_t end_pos;
};

static uint32_t slot_span(uint32_t size)
{
	return sizeof(struct slot) +
	       (size + sizeof(struct slot) - 1) / sizeof(struct slot) * sizeof(struct slot);
}

static struct slot *slot_at(struct notifier_queue *queue, uint32_t pos)
{
	return &queue->slots[pos % QUEUE_BYTES / sizeof(struct slot)];
}

static unsigned char *byte_at(struct notifier_queue *queue, uint32_t pos)
{
	return (unsigned char *)queue->slots + pos % QUEUE_BYTES;
}

/* How many of `size` bytes at `pos` come before the ring's end. */
static size_t before_wrap(uint32_t pos, size_t size)
{
	const size_t room = QUEUE_BYTES - pos % QUEUE_BYTES;

	return size < room ? size : room;
}

/* Byte by byte: a sanitizer would see memcpy(), but not the atomics that order it. */
static void copy_in(struct notifier_queue *queue, uint32_t pos, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		__atomic_store_n(byte_at(queue, pos + i), ((const unsigned char *)bytes)[i],
				 __ATOMIC_RELAXED);
}

static void count_error(const struct notifier_sink *sink, uint64_t error_idx)
{
	const struct notifier_counter *errors = __atomic_load_n(&sink->errors, __ATOMIC_ACQUIRE);

	if (errors)
		counter_increment(&errors->part, error_idx);
}

static bool claim(struct notifier_queue *queue, uint32_t span, uint32_t *pos)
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

void notifier_send(struct notifier_sink *sink, uint64_t token, uint64_t error_idx,
		   const unsigned char *captures, size_t size)
{
	const struct lttng_ust_abi_event_notifier_notification head = {.token = token,
								       .capture_buf_size = size};
	struct notifier_queue *queue = sink->queue;
	struct slot *slot;
	uint32_t pos;

	if (size > NOTIFIER_MAX_CAPTURE_BYTES || !handoff_is_ours() ||
	    !claim(queue, slot_span(sizeof(head) + size), &pos)) {
		count_error(sink, error_idx);
		return;
	}
	slot = slot_at(queue, pos);
	slot->error_idx = error_idx < UINT32_MAX ? error_idx : UINT32_MAX;
	copy_in(queue, pos + sizeof(*slot), &head, sizeof(head));
	copy_in(queue, pos + sizeof(*slot) + sizeof(head), captures, size);
	/* ORDER(slot-ready), release half. */
	__atomic_store_n(&slot->size, sizeof(head) + size, __ATOMIC_RELEASE);
	handoff_ring_bell();
}

/* Returns false if no notification is ready. */
static bool pack(struct notifier_queue *queue, struct parcel *parcel)
{
	uint32_t pos = queue->read_pos;

	for (parcel->size = 0;;) {
		/* ORDER(slot-ready), acquire half. */
		const uint32_t size = __atomic_load_n(&slot_at(queue, pos)->size, __ATOMIC_ACQUIRE);
		const uint32_t start = pos + sizeof(struct slot);
		const size_t first = before_wrap(start, size);

		if (!size || size > sizeof(parcel->bytes) - parcel->size)
			break;
		memcpy(parcel->bytes + parcel->size, byte_at(queue, start), first);
		memcpy(parcel->bytes + parcel->size + first, queue->slots, size - first);
		parcel->size += size;
		pos += slot_span(size);
	}
	parcel->end_pos = pos;
	return parcel->size;
}

static void consume(struct notifier_sink *sink, uint32_t end_pos, bool was_sent)
{
	struct notifier_queue *queue = sink->queue;
	const uint32_t start = queue->read_pos;
	const size_t first = before_wrap(start, end_pos - start);

	for (uint32_t pos = start; pos != end_pos && !was_sent;) {
		count_error(sink, slot_at(queue, pos)->error_idx);
		pos += slot_span(slot_at(queue, pos)->size);
	}
	memset(byte_at(queue, start), 0, first);
	memset(queue->slots, 0, end_pos - start - first);
	/* ORDER(slot-free), release half. */
	__atomic_store_n(&queue->read_pos, end_pos, __ATOMIC_RELEASE);
}

/* Our threads block every signal, so a closed pipe's SIGPIPE goes nowhere. */
static bool write_parcel(struct notifier_sink *sink, const struct parcel *parcel)
{
	struct pollfd pipe = {.fd = sink->pipe_fd, .events = POLLOUT};
	long written = syscall(SYS_write, pipe.fd, parcel->bytes, parcel->size);

	if (written < 0 && errno == EAGAIN && !sink->is_congested &&
	    wire_poll(&pipe, 1, FULL_PIPE_PATIENCE_MS) > 0)
		written = syscall(SYS_write, pipe.fd, parcel->bytes, parcel->size);
	sink->is_congested = written < 0;
	return written >= 0;
}

static struct notifier_queue *queue_of(const struct notifier_sink *sink)
{
	return __atomic_load_n(&sink->queue, __ATOMIC_ACQUIRE);
}

bool notifier_deliver(struct notifier_sink *sink)
{
	struct parcel parcel;
	int writes = 0;

	if (notifier_is_empty(sink))
		return false;
	pthread_mutex_lock(&sink->lock);
	for (; sink->pipe_fd >= 0 && writes < WRITES_IN_A_TURN && pack(sink->queue, &parcel);
	     writes++)
		consume(sink, parcel.end_pos, write_parcel(sink, &parcel));
	pthread_mutex_unlock(&sink->lock);
	handoff_report_progress();
	return writes == WRITES_IN_A_TURN;
}

void notifier_discard(struct notifier_sink *sink)
{
	struct parcel parcel;

	if (notifier_is_empty(sink))
		return;
	pthread_mutex_lock(&sink->lock);
	/* One lap at most, as other threads may keep adding. */
	for (size_t done = 0; done < QUEUE_BYTES && pack(sink->queue, &parcel); done += parcel.size)
		consume(sink, parcel.end_pos, false);
	pthread_mutex_unlock(&sink->lock);
}

bool notifier_is_empty(const struct notifier_sink *sink)
{
	const struct notifier_queue *queue = queue_of(sink);

	return !queue || __atomic_load_n(&queue->read_pos, __ATOMIC_ACQUIRE) ==
				 __atomic_load_n(&queue->write_pos, __ATOMIC_RELAXED);
}

bool notifier_has_pipe(const struct notifier_sink *sink)
{
	return __atomic_load_n(&sink->pipe_fd, __ATOMIC_RELAXED) >= 0;
}

int notifier_prepare(struct notifier_sink *sink)
{
	struct notifier_queue *queue;

	if (sink->queue)
		return 0;
	queue = mmap(NULL, sizeof(*queue), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		     0);
	if (queue == MAP_FAILED)
		return -errno;
	__atomic_store_n(&sink->queue, queue, __ATOMIC_RELEASE);
	return 0;
}

void notifier_set_pipe(struct notifier_sink *sink, int fd)
{
	int old;

	if (fd >= 0)
		syscall(SYS_fcntl, fd, F_SETFL, (long)O_NONBLOCK);
	pthread_mutex_lock(&sink->lock);
	old = __atomic_exchange_n(&sink->pipe_fd, fd, __ATOMIC_RELAXED);
	sink->is_congested = false;
	pthread_mutex_unlock(&sink->lock);
	wire_close(&old);
	handoff_ring_bell();
}

int notifier_set_counter(struct notifier_sink *sink, int fd)
{
	struct notifier_counter *counter = calloc(1, sizeof(*counter));
	const int result = counter ? counter_map(&counter->part, fd) : -ENOMEM;

	if (result) {
		free(counter);
		return result;
	}
	counter->older = sink->errors;
	__atomic_store_n(&sink->errors, counter, __ATOMIC_RELEASE);
	return 0;
}

void notifier_collect(struct notifier_sink *sink)
{
	pthread_mutex_lock(&sink->lock);
	lttng_ust_lock();
	while (sink->errors && sink->errors->older) {
		struct notifier_counter *old = sink->errors->older;

		sink->errors->older = old->older;
		counter_unmap(&old->part);
		free(old);
	}
	lttng_ust_unlock();
	pthread_mutex_unlock(&sink->lock);
}

void notifier_after_fork_in_child(struct notifier_sink *sink)
{
	sink->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	sink->pipe_fd = -1;
	if (sink->queue && madvise(sink->queue, sizeof(*sink->queue), MADV_DONTNEED))
		memset(sink->queue, 0, sizeof(*sink->queue));
}
