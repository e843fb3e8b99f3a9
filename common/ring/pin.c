/*
 * Pins give a portable area one writer. A pin names its process, as PID namespace << 32 | PID,
 * so that another process of that namespace can prove the holder dead. The bits that no PID
 * uses hold a hash of its thread.
 */
#include "common/base/process.h"
#include "common/ring/ring.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PID_BITS 22
#define THREAD_HASHES 1021

/* Where the kernel cannot wipe a page at each fork, this serves, checked against the PID. */
static uint64_t unwiped_identity;
static uint64_t *cached_identity = &unwiped_identity;

void ring_pins_init(void)
{
	uint64_t *unwiped = &unwiped_identity;
	uint64_t *page;

	if (__atomic_load_n(&cached_identity, __ATOMIC_ACQUIRE) != unwiped)
		return;
	page = lttng_ust_private_map_wiped(sizeof(*page));
	if (page && !__atomic_compare_exchange_n(&cached_identity, &unwiped, page, false,
						 __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		munmap(page, sizeof(*page));
}

/* False in a vfork child, whose PID must not outlive it in its parent's memory. */
static bool libc_knows_this_thread(void)
{
	clockid_t clock;

	/* The kernel encodes a thread's CPU clock as ~tid << 3. */
	return !pthread_getcpuclockid(pthread_self(), &clock) && ~(clock >> 3) == gettid();
}

static uint64_t identity(void)
{
	uint64_t *cache = __atomic_load_n(&cached_identity, __ATOMIC_ACQUIRE);
	uint64_t self = __atomic_load_n(cache, __ATOMIC_RELAXED);
	struct stat namespace;

	if (likely(self) && (cache != &unwiped_identity || (pid_t)self == getpid()))
		return self;
	self = (uint32_t)getpid();
	if (ring_may_call_system() && !stat("/proc/self/ns/pid", &namespace))
		self |= (uint64_t) namespace.st_ino << 32;
	if (libc_knows_this_thread())
		__atomic_store_n(cache, self, __ATOMIC_RELAXED);
	return self;
}

static bool is_dead(uint64_t holder)
{
	uint32_t namespace = holder >> 32;
	pid_t pid = (pid_t)(holder & ((1U << PID_BITS) - 1));

	return ring_may_call_system() && namespace && namespace == identity() >> 32 && pid > 0 &&
	       kill(pid, 0) && errno == ESRCH;
}

static uint64_t own_pin(void)
{
	return identity() | (uint32_t)((uintptr_t)__builtin_thread_pointer() >> 12) % THREAD_HASHES
				    << PID_BITS;
}

bool ring_holds_pin(const struct ring_area *area)
{
	return ring_load(&area->pin) == own_pin();
}

bool ring_try_pin(struct ring_area *area)
{
	/* ORDER(pin), acquire half. */
	return ring_swap(&area->pin, 0, own_pin());
}

void ring_unpin(struct ring_area *area)
{
	/* ORDER(pin), release half. */
	__atomic_store_n(&area->pin, 0, __ATOMIC_RELEASE);
}

unsigned int ring_free_lane(const struct ring *ring, uint64_t seq)
{
	unsigned int found = RING_FAST_LANE;

	for (unsigned int lane = 1; lane < RING_LANES; lane++) {
		if (!ring_is_pinned(ring, lane, seq))
			return lane;
	}
	/* Asking who is dead takes system calls, so it is the last resort. */
	for (unsigned int lane = RING_LANES - 1; lane > 0; lane--) {
		uint64_t *pin = &ring->areas[ring_area_idx(ring, lane, seq)].pin;
		uint64_t holder = ring_load(pin);

		if (is_dead(holder))
			ring_swap(pin, holder, 0);
		if (!ring_load(pin))
			found = lane;
	}
	return found;
}
