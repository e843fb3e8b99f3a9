#include "liblttng-ust/control/handoff.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common/wire/socket.h"

static pid_t listener_pid;
static uint32_t bell;
static uint32_t progress;
static int64_t extended_ms;

static void futex_wait(uint32_t *word, uint32_t expected, int64_t timeout_ms)
{
	const struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000};

	syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, timeout_ms < 0 ? NULL : &timeout);
}

static void futex_wake(uint32_t *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void handoff_set_ours(bool ours)
{
	__atomic_store_n(&listener_pid, ours ? getpid() : 0, __ATOMIC_SEQ_CST);
}

bool handoff_is_ours(void)
{
	return __atomic_load_n(&listener_pid, __ATOMIC_SEQ_CST) == getpid();
}

void handoff_ring_bell(void)
{
	if (!__atomic_exchange_n(&bell, 1, __ATOMIC_SEQ_CST))
		futex_wake(&bell);
}

uint32_t *handoff_bell(void)
{
	return &bell;
}

void handoff_await_bell(int timeout_ms)
{
	futex_wait(&bell, 0, timeout_ms);
}

bool handoff_wait(bool (*is_done)(uint32_t argument), uint32_t argument, int timeout_ms)
{
	const int64_t start_ms = wire_now_ms();

	for (;;) {
		const uint32_t seen = __atomic_load_n(&progress, __ATOMIC_SEQ_CST);
		const int64_t since_ms = __atomic_load_n(&extended_ms, __ATOMIC_RELAXED);
		const int64_t left_ms =
			(since_ms > start_ms ? since_ms : start_ms) + timeout_ms - wire_now_ms();

		if (is_done(argument))
			return true;
		if (timeout_ms != WIRE_FOREVER && left_ms <= 0)
			return false;
		futex_wait(&progress, seen, timeout_ms == WIRE_FOREVER ? -1 : left_ms);
	}
}

void handoff_report_progress(void)
{
	__atomic_fetch_add(&progress, 1, __ATOMIC_SEQ_CST);
	futex_wake(&progress);
}

void handoff_extend_waits(void)
{
	__atomic_store_n(&extended_ms, wire_now_ms(), __ATOMIC_RELAXED);
}
