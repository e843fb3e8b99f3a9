/* The listener's thread that sleeps on futexes. It calls no allocator until a daemon appears. */
#include <string.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/log.h"
#include "liblttng-ust/control/listener/beacon.h"
#include "liblttng-ust/control/listener/handoff.h"
#include "liblttng-ust/control/listener/listener.h"
#include "liblttng-ust/control/link/settings.h"

/* Most children exec or exit at once, and registering them would only load the daemon. */
#define CHILD_GRACE_MS 5

/* Between tries of a daemon that should be there but is not, or that refuses us. */
#define FIRST_RETRY_MS 1000
#define LAST_RETRY_MS 32000

struct retry {
	int64_t due_ms; /* or 0 */
	int delay_ms;
};

/* Static, so that a later thread reuses their mappings. */
static struct beacon beacons[DAEMON_COUNT];

static bool has_beacon[DAEMON_COUNT];

static void wake_server(void)
{
	const uint64_t one = 1;

	syscall(SYS_write, listener.server_wake_fd, &one, sizeof(one));
}

static int start_server(void)
{
	int result;

	listener.server_wake_fd = (int)syscall(SYS_eventfd2, 0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (listener.server_wake_fd < 0)
		return -errno;
	result = own_thread_start(&listener.server, server_run);
	if (result)
		wire_close(&listener.server_wake_fd);
	return result;
}

static void try_daemons(uint32_t mask)
{
	const int error = listener.server.is_started ? 0 : start_server();

	if (error) {
		lttng_ust_log_debug("cannot start a thread for the session daemon: %s",
				    strerrordesc_np(-error));
		listener_settle(mask);
		return;
	}
	__atomic_fetch_or(&listener.to_try, mask, __ATOMIC_SEQ_CST);
	wake_server();
}

static bool is_worth_a_try(enum daemon_idx idx, struct retry *retry, int64_t now_ms)
{
	const bool is_announced = beacon_poll(&beacons[idx]);
	const bool is_due = retry->due_ms && retry->due_ms <= now_ms;

	/* A daemon that refuses us is connected for a moment, which must not reset the delay. */
	if (LISTENER_GET(connected) & 1U << idx) {
		if (is_due || is_announced)
			*retry = (struct retry){0};
		return is_announced;
	}
	if (is_announced || !retry->delay_ms)
		retry->delay_ms = FIRST_RETRY_MS;
	else if (is_due && retry->delay_ms < LAST_RETRY_MS && beacons[idx].is_usable)
		retry->delay_ms *= 2;

	if (!has_beacon[idx] || (beacons[idx].is_usable && !beacons[idx].value))
		retry->due_ms = 0;
	else if (is_announced || is_due || !retry->due_ms)
		retry->due_ms = now_ms + retry->delay_ms;
	return is_announced || is_due;
}

/* Returns how long the watcher may sleep, or -1. */
static int look_for_daemons(struct retry *retries, uint32_t wanted)
{
	const int64_t now_ms = monotonic_ms();
	int64_t sleep_ms = -1;
	uint32_t found = 0;

	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++) {
		const bool is_worth = is_worth_a_try(idx, &retries[idx], now_ms);
		const int64_t left_ms = retries[idx].due_ms - now_ms;

		if ((is_worth || wanted & 1U << idx) && listener_sees_socket(idx))
			found |= 1U << idx;
		if (retries[idx].due_ms && (sleep_ms < 0 || left_ms < sleep_ms))
			sleep_ms = left_ms;
	}
	if (wanted & ~found)
		listener_settle(wanted & ~found);
	if (found)
		try_daemons(found);
	return (int)sleep_ms;
}

static void watch(bool has_stderr)
{
	struct retry retries[DAEMON_COUNT] = {0};

	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++) {
		struct beacon_place place;

		has_beacon[idx] = endpoint_beacon(idx, &place);
		if (has_beacon[idx])
			beacon_open(&beacons[idx], &place);
		else
			beacons[idx] = (struct beacon){.fd = -1, .word = beacons[idx].word};
	}
	for (uint32_t wanted = LISTENER_GET(unsettled);; wanted = 0) {
		int sleep_ms;

		__atomic_exchange_n(handoff_bell(), 0, __ATOMIC_SEQ_CST);
		if (LISTENER_GET(must_stop))
			return;
		if (listener.server.is_started &&
		    LISTENER_GET(additions) != LISTENER_GET(additions_served))
			wake_server();
		sleep_ms = look_for_daemons(retries, wanted);
		if (has_stderr && !settings.debug &&
		    (!LISTENER_GET(unsettled) || LISTENER_GET(has_given_up))) {
			own_thread_drop_stderr();
			has_stderr = false;
		}
		beacons_wait(beacons, DAEMON_COUNT, sleep_ms);
	}
}

void watcher_run(void)
{
	/* While the application waits for us, it will not miss the closing of its stderr. */
	const bool keep_stderr = settings.debug || (!listener.is_child && LISTENER_GET(unsettled));
	const int error = own_thread_leave_descriptors(keep_stderr);

	if (error) {
		(LISTENER_GET(unsettled) ? lttng_ust_log_error : lttng_ust_log_debug)(
			"session daemons cannot trace this process: it may call neither "
			"close_range() nor unshare(): %s",
			strerrordesc_np(-error));
		handoff_set_ours(false);
		listener_settle(UINT32_MAX);
		return;
	}
	if (listener.is_child)
		handoff_await_bell(CHILD_GRACE_MS);
	watch(keep_stderr);
	if (listener.server.is_started) {
		wake_server();
		own_thread_join(&listener.server);
	}
}
