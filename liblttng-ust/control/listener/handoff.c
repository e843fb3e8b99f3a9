#include "liblttng-ust/control/listener/handoff.h"

#include "common/base/futex.h"
#include "common/base/process.h"
#include "common/wire/socket.h"

static struct process_mark has_listener;
static uint32_t bell;
static uint32_t progress;
static int64_t extended_ms;

void handoff_set_ours(bool ours)
{
	process_mark_set(&has_listener, ours);
}

bool handoff_is_ours(void)
{
	return process_mark_is_set(&has_listener);
}

void handoff_ring_bell(void)
{
	if (!__atomic_exchange_n(&bell, 1, __ATOMIC_SEQ_CST))
		futex_wake(&bell, FUTEX_IN_PROCESS);
}

uint32_t *handoff_bell(void)
{
	return &bell;
}

void handoff_await_bell(int timeout_ms)
{
	futex_wait(&bell, FUTEX_IN_PROCESS, 0, timeout_ms * NS_PER_MS);
}

bool handoff_wait(bool (*is_done)(uint32_t argument), uint32_t argument, int timeout_ms)
{
	const int64_t start_ms = monotonic_ms();

	for (;;) {
		const uint32_t seen = __atomic_load_n(&progress, __ATOMIC_SEQ_CST);
		const int64_t since_ms = __atomic_load_n(&extended_ms, __ATOMIC_RELAXED);
		const int64_t left_ms =
			(since_ms > start_ms ? since_ms : start_ms) + timeout_ms - monotonic_ms();

		if (is_done(argument))
			return true;
		if (timeout_ms != WIRE_FOREVER && left_ms <= 0)
			return false;
		futex_wait(&progress, FUTEX_IN_PROCESS, seen,
			   timeout_ms == WIRE_FOREVER ? -1 : left_ms * NS_PER_MS);
	}
}

void handoff_report_progress(void)
{
	futex_post(&progress, FUTEX_IN_PROCESS);
}

void handoff_extend_waits(void)
{
	__atomic_store_n(&extended_ms, monotonic_ms(), __ATOMIC_RELAXED);
}
