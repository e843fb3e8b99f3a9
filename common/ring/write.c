/* The slow path of a write: everything but one more event in an open packet of the fast lane. */
#include "common/ring/writer.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>

/* An event that is interrupted this often is too long for rseq, or is being single-stepped. */
#define MAX_ABORTS 4
#define MAX_ABORTS_WITHOUT_LANE 64
/* How long a pin's holder gets to finish, in case it is running on another CPU. */
#define PIN_SPINS 256
/* In a shared ring it gets this long, in case it is waiting for a CPU. */
#define SHARED_PATIENCE_NS 200000000
#define FIRST_NAP_NS 20000
#define MAX_FLUSH_STEPS 16
#define RINGS_FOR_EACH_FENCE 64
#define ROOM_POLL_NS 50000000
#define PIN_POLL_NS 1000000
#define PIN_PATIENCE_NS 1000000000

struct write {
	const struct ring_writer *writer;
	const struct clock_source *clock;
	uint32_t id;
	unsigned char *body;
	size_t size;
	struct ring *ring;
	struct rseq *rseq; /* NULL while the writer must take the portable path */
	bool filled_a_packet;
	bool must_stay_home; /* it met a packet that it can close only from that ring's CPU */
	uint64_t blocked_since_ns;
};

/* Not memcpy(), which sanitizers and probes intercept. */
static void copy(unsigned char *to, const unsigned char *from, size_t size)
{
	typedef uint64_t __attribute__((aligned(1), may_alias)) word;

	for (; size >= sizeof(word); size -= sizeof(word)) {
		*(volatile word *)to = *(const word *)from;
		to += sizeof(word);
		from += sizeof(word);
	}
	while (size--)
		*(volatile unsigned char *)to++ = *from++;
}

static void wake_reader(const struct write *write)
{
	if (!(write->ring->config.flags & RING_SILENT))
		futex_post(&write->writer->rings[0].control->bell, FUTEX_ACROSS_PROCESSES);
}

/* Takes one step towards closing the open packet of `head`. */
static enum ring_step close_as(const struct write *write, uint64_t head, ring_fencer *fence)
{
	if (!ring_is_lent(head)) {
		if (ring_close(write->ring, write->clock, head))
			wake_reader(write);
	} else if (head & RING_FROZEN) {
		return ring_seal(write->ring, head, fence);
	} else {
		ring_swap(&write->ring->control->head, head, head | RING_FROZEN);
	}
	return RING_STEP_RETRY;
}

static enum ring_step close_packet(const struct write *write, uint64_t head)
{
	return close_as(write, head, NULL);
}

/* The time since the event before, as far as the choice of a header goes. */
static uint64_t gap_of(const struct ring *ring, uint64_t gap)
{
	return gap > UINT32_MAX ? gap : gap << ring->config.gap_shift;
}

/*
 * Stamps the event and works out where it goes: after `head`, which for a lent packet is the tail.
 * False if the packet has no room for it.
 */
static bool plan(const struct write *write, uint64_t head, struct ring_append *append)
{
	const struct ring *ring = write->ring;
	struct ring_note last = ring_last_note(ring, head);
	uint64_t time = ring_max(clock_now(write->clock), last.time);
	uint64_t fill = ring_fill(ring, head);
	bool crash = ring->config.flags & RING_CRASH;

	if (fill <= ring->header_size) {
		/* ORDER(floor), second half. */
		time = ring_max(time, ring_load(&ring->control->floor));
		/* The in-slot header may hold an earlier begin time than the descriptor. */
		if (crash)
			last.time = 0;
	}
	if (write->writer->header == RING_HEADER_LARGE)
		append->from = ctf_prepend_large(write->body, write->id, time,
						 gap_of(ring, time - last.time));
	else
		append->from = ctf_prepend_recorder(write->body, write->id, time,
						    gap_of(ring, time - last.time));
	append->size = write->body - append->from + write->size;
	append->to = ring_area_bytes(ring, ring_head_area_idx(ring, head)) + fill;
	append->note = (struct ring_note){time, last.event_total + 1};
	append->notes = ring_notes(ring, head);
	append->spare_idx = !ring_note_idx(head);
	append->word = ring_is_lent(head) ? &ring->control->tail : &ring->control->head;
	append->expected = head;
	append->next = (head ^ RING_PARITY) + append->size;
	append->copy = &append->next;
	/* Now that the packet has a note, the inline path may follow, unless it would skip work. */
	if (ring_lane(head) == RING_FAST_LANE && !ring_is_lent(head) && !crash) {
		append->next &= ~RING_ROUTE_MASK;
		append->copy = &ring->control->tail;
	}
	RING_HOOK(APPEND_STAMPED);
	return fill + append->size < ring->subbuf_size;
}

static enum ring_step append_pinned(const struct ring_append *append)
{
	ring_write_note(append->notes, append->spare_idx, append->note);
	copy(append->to, append->from, append->size);
	RING_HOOK(APPEND_COPIED);
	/* ORDER(commit), release half. */
	return ring_swap(append->word, append->expected, append->next) ? RING_STEP_DONE
								       : RING_STEP_RETRY;
}

/* RING_STEP_FULL here means that the packet is. */
static enum ring_step append(const struct write *write, uint64_t head)
{
	struct ring *ring = write->ring;
	bool crash = ring->config.flags & RING_CRASH;
	struct ring_append planned;
	enum ring_step step;

	if (crash && ring_fill(ring, head) <= ring->header_size)
		ring_crash_publish(ring, head);
	if (!plan(write, head, &planned))
		return RING_STEP_FULL;
	if (ring_lane(head) == RING_FAST_LANE)
		step = ring_sequence_planned(ring->idx, write->rseq, &planned);
	else
		step = append_pinned(&planned);
	if (step != RING_STEP_DONE)
		return step;
	RING_HOOK(APPENDED);
	if (crash)
		ring_crash_publish(ring, planned.next);
	return step;
}

static enum ring_step append_lent(const struct write *write, uint64_t head)
{
	uint64_t tail = ring_load(&write->ring->control->tail);

	/* The head has moved on, or the tail was written over. */
	if ((tail ^ head) & ~RING_PARITY & -write->ring->subbuf_size)
		return close_packet(write, head);
	return append(write, tail);
}

/*
 * Closing a packet early wastes the rest of its slot, and writers of a shared ring meet all the
 * time. So they sleep until the pin is free or the head moves. False if neither happens.
 */
static bool outwait_holder(const struct ring *ring, const struct ring_area *area, uint64_t head)
{
	const int64_t deadline_ns = monotonic_ns() + SHARED_PATIENCE_NS;
	uint32_t never_woken = 0;

	for (uint64_t nap_ns = FIRST_NAP_NS; ring_load(&area->pin) && ring_head(ring) == head;
	     nap_ns += nap_ns < PIN_POLL_NS ? nap_ns : 0) {
		if (ring_holds_pin(area) || monotonic_ns() > deadline_ns)
			return false;
		futex_wait(&never_woken, FUTEX_ACROSS_PROCESSES, 0, nap_ns);
	}
	return true;
}

static enum ring_step pin_and_append(const struct write *write, uint64_t head)
{
	const struct ring *ring = write->ring;
	struct ring_area *area = &ring->areas[ring_head_area_idx(ring, head)];
	enum ring_step step;

	/* Rather than lose the event, make way for a packet that this process can reach. */
	if (!ring_use_lane(write->ring, ring_lane(head)))
		return close_packet(write, head);
	for (int spins = 0; !ring_try_pin(area); spins++) {
		if (ring_head(ring) != head)
			return RING_STEP_RETRY;
		/* The holder may be stopped, dead, or the code that this handler interrupted. */
		if (spins == PIN_SPINS)
			return (ring->config.flags & RING_SHARED) &&
					       outwait_holder(ring, area, head)
				       ? RING_STEP_RETRY
				       : close_packet(write, head);
		processor_relax();
	}
	RING_HOOK(PINNED);
	step = ring_head(ring) == head ? append(write, head) : RING_STEP_RETRY;
	ring_unpin(area);
	return step;
}

static enum ring_step open_packet(const struct write *write, uint64_t head)
{
	struct ring *ring = write->ring;
	uint64_t seq = ring_seq(ring, head);
	bool portable_wanted = ring_load(&ring->control->portable_until) == seq + 1;
	unsigned int lane = RING_FAST_LANE;
	enum ring_step step;

	if (!write->rseq || portable_wanted || ring_is_pinned(ring, RING_FAST_LANE, seq))
		lane = ring_free_lane(ring, seq);
	if (!ring_use_lane(ring, lane))
		lane = RING_FAST_LANE;
	if (!write->rseq && lane == RING_FAST_LANE)
		return ring_head(ring) == head ? RING_STEP_PINNED : RING_STEP_RETRY;
	step = ring_open(ring, write->clock, head, lane, 0);
	if (step != RING_STEP_DONE)
		return step;
	/* A busy ring takes its first lap's page faults in one go. A failure only loses that. */
	if (write->filled_a_packet && ring_may_call_system())
		ring_back(ring, ring_area_idx(ring, lane, seq), ring->subbuf_size);
	return RING_STEP_RETRY;
}

static bool may_block(const struct write *write)
{
	return write->writer->may_block && write->ring->config.blocking_timeout_us;
}

/*
 * With nowhere to go next, the packet stays open: a final flush then closes it, instead of ending
 * the stream with an empty one. A lone slot must close, or the reader would never free it.
 */
static enum ring_step leave_full_packet(struct write *write, uint64_t head)
{
	const struct ring *ring = write->ring;

	if (ring->slot_count > 1 && !may_block(write) &&
	    !ring_has_room(ring, ring_seq(ring, head) + 1))
		return ring_head(ring) == head ? RING_STEP_FULL : RING_STEP_RETRY;
	write->filled_a_packet = true;
	return close_packet(write, head);
}

static enum ring_step take_step(struct write *write)
{
	const struct ring *ring = write->ring;
	/* Before any byte or note: ORDER(overwrite), first half. ORDER(note-reuse), first half. */
	uint64_t head = ring_head(ring);
	enum ring_step step;

	if (!write->rseq && !ring_use_lane(write->ring, RING_FAST_LANE + 1))
		return RING_STEP_NO_MEMORY;
	if (head & RING_CLOSED)
		return open_packet(write, head);
	if (head & RING_FROZEN)
		return close_packet(write, head);
	if (!write->rseq)
		ring_ask_for_portable_packet(ring, head);
	if (ring_lane(head) != RING_FAST_LANE) {
		step = pin_and_append(write, head);
	} else if (write->rseq) {
		step = ring_is_lent(head) ? append_lent(write, head) : append(write, head);
	} else {
		ring_swap(&ring->control->head, head, head | RING_FROZEN);
		return RING_STEP_RETRY;
	}
	if (step != RING_STEP_FULL)
		return step;
	return leave_full_packet(write, head);
}

/* How much longer this write may block. */
static uint64_t patience_ns(struct write *write, uint64_t most_ns)
{
	const struct ring_writer *writer = write->writer;
	int64_t timeout_us = write->ring->config.blocking_timeout_us;
	uint64_t now_ns;

	if (!may_block(write) || __atomic_load_n(&writer->unblocked, __ATOMIC_SEQ_CST) ||
	    __atomic_load_n(&writer->rings[0].control->reader, __ATOMIC_RELAXED) & FUTEX_OWNER_DIED)
		return 0;
	now_ns = monotonic_ns();
	if (!write->blocked_since_ns)
		write->blocked_since_ns = now_ns;
	if (timeout_us > 0 && (uint64_t)timeout_us < most_ns / 1000)
		most_ns = timeout_us * 1000;
	now_ns -= write->blocked_since_ns;
	return now_ns < most_ns ? most_ns - now_ns : 0;
}

/* Sleeps until another try is worthwhile. False if the event is to be dropped instead. */
static bool block(struct write *write, enum ring_step obstacle, uint32_t room)
{
	bool pinned = obstacle == RING_STEP_PINNED;
	uint64_t left_ns = patience_ns(write, pinned ? PIN_PATIENCE_NS : UINT64_MAX);
	uint64_t poll_ns = pinned ? PIN_POLL_NS : ROOM_POLL_NS;

	if (!left_ns)
		return false;
	futex_wait(&write->ring->control->room, FUTEX_ACROSS_PROCESSES, room,
		   left_ns < poll_ns ? left_ns : poll_ns);
	return true;
}

/* Any CPU number will do for the portable path. */
static struct ring *nearest_ring(const struct ring_writer *writer, uint32_t cpu)
{
	uint32_t count = writer->ring_count;

	return &writer->rings[cpu < count ? cpu : cpu % count];
}

static void choose_ring(struct write *write, struct rseq *rseq, int plugin_cpu)
{
	int rseq_cpu = (int)__atomic_load_n(&rseq->cpu_id, __ATOMIC_RELAXED);
	int cpu = plugin_cpu;

	if (write->must_stay_home)
		cpu = ring_true_cpu();
	else if (cpu == -1)
		cpu = rseq_cpu >= 0 ? rseq_cpu : sched_getcpu();
	write->ring = nearest_ring(write->writer, cpu);
	write->rseq = (int)write->ring->idx == rseq_cpu ? rseq : NULL;
	if (write->ring->config.flags & RING_SHARED)
		write->rseq = NULL;
	/* The plugin may send the next thread here from another CPU, which cannot seal. */
	if (plugin_cpu != -1 && (write->ring->config.flags & RING_UNLOCKED))
		write->rseq = NULL;
}

/* False if the thread's CPU has no ring, which the channel's creator had ruled out. */
static bool go_home(struct write *write)
{
	write->must_stay_home = true;
	return (uint32_t)ring_true_cpu() < write->writer->ring_count;
}

/* A sequence that is interrupted again and again gives way to the portable path, if there is one.
 */
static bool gives_up_rseq(const struct write *write, int aborts)
{
	return aborts >= MAX_ABORTS && (aborts >= MAX_ABORTS_WITHOUT_LANE ||
					ring_use_lane(write->ring, RING_FAST_LANE + 1));
}

static void count_lost(const struct ring *ring, enum ring_loss reason)
{
	__atomic_fetch_add(&ring->control->lost[reason], 1, __ATOMIC_SEQ_CST);
}

static void write_or_count(struct write *write, struct rseq *rseq, int cpu)
{
	for (int aborts = 0;;) {
		enum ring_step step;
		uint32_t room;

		choose_ring(write, gives_up_rseq(write, aborts) ? ring_no_rseq() : rseq, cpu);
		if (write->size >=
		    write->ring->subbuf_size - write->ring->header_size - CTF_LONGEST_HEADER) {
			count_lost(write->ring, RING_LOSS_TOO_BIG);
			return;
		}
		/* ORDER(room), acquire half: a slot freed during the step cuts the sleep short. */
		room = __atomic_load_n(&write->ring->control->room, __ATOMIC_SEQ_CST);
		step = take_step(write);
		if (step == RING_STEP_DONE)
			return;
		if (step == RING_STEP_ELSEWHERE)
			step = go_home(write) ? RING_STEP_RETRY : RING_STEP_NO_MEMORY;
		if (step == RING_STEP_ABORTED) {
			aborts++;
		} else if (step != RING_STEP_RETRY &&
			   (step == RING_STEP_NO_MEMORY || !block(write, step, room))) {
			count_lost(write->ring,
				   step == RING_STEP_FULL ? RING_LOSS_FULL : RING_LOSS_NO_MEMORY);
			return;
		}
	}
}

void ring_write(const struct ring_writer *writer, struct rseq *rseq,
		const struct clock_source *clock, uint32_t id, unsigned char *body, size_t size,
		int cpu)
{
	struct write write = {
		.writer = writer, .clock = clock, .id = id, .body = body, .size = size};
	int saved_errno = errno;

	write_or_count(&write, rseq, cpu);
	errno = saved_errno;
}

void ring_count_lost(const struct ring_writer *writer, enum ring_loss reason)
{
	int saved_errno = errno;

	count_lost(nearest_ring(writer, sched_getcpu()), reason);
	errno = saved_errno;
}

static void flush_ring(const struct write *write)
{
	const struct ring *ring = write->ring;
	uint64_t head, seq;

	ring_freeze(ring);
	head = ring_head(ring);
	seq = ring_seq(ring, head);
	/* Should this fail, the packet stays frozen for the next writer or the reader to close. */
	for (int attempt = 0; attempt < MAX_FLUSH_STEPS; attempt++, head = ring_head(ring)) {
		if ((head & RING_CLOSED) || ring_seq(ring, head) != seq ||
		    close_as(write, head, ring_fence_slowly) != RING_STEP_RETRY)
			return;
	}
}

/* Seals the lent packets of some rings with one fence, where each would otherwise take its own. */
static void seal_together(const struct ring *rings, uint32_t count)
{
	struct ring_seal seals[RINGS_FOR_EACH_FENCE];
	uint64_t begun = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint64_t head;

		ring_freeze(&rings[i]);
		head = ring_head(&rings[i]);
		if ((rings[i].config.flags & RING_UNLOCKED) &&
		    (int)rings[i].idx != ring_true_cpu() && ring_is_lent(head) &&
		    (head & RING_FROZEN) && ring_seal_begin(&rings[i], head, &seals[i]))
			begun |= UINT64_C(1) << i;
	}
	if (!begun)
		return;
	RING_HOOK(SEAL_FROZEN);
	if (!ring_fence_slowly(0))
		return;
	for (uint32_t i = 0; i < count; i++) {
		if (begun >> i & 1)
			ring_seal_end(&rings[i], seals[i]);
	}
}

void ring_writer_flush(const struct ring_writer *writer, const struct clock_source *clock)
{
	struct write write = {.writer = writer, .clock = clock};

	for (uint32_t idx = 0; idx < writer->ring_count; idx++) {
		const uint32_t left = writer->ring_count - idx;

		write.ring = &writer->rings[idx];
		if (idx % RINGS_FOR_EACH_FENCE == 0)
			seal_together(write.ring,
				      left < RINGS_FOR_EACH_FENCE ? left : RINGS_FOR_EACH_FENCE);
		flush_ring(&write);
	}
}
