#include "liblttng-ust/control/listener/lifecycle.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/process.h"
#include "common/base/sandbox.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/control/listener/handoff.h"
#include "liblttng-ust/control/listener/listener.h"
#include "liblttng-ust/control/listener/orphan.h"

/* ThreadSanitizer ends a child that starts a thread, if its parent had several. */
extern void __tsan_init(void) __attribute__((weak, visibility("default")));

struct listener listener;

static bool is_listening;

/* Over the starting and stopping of the listener, and the two variables below. */
static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER;
static struct process_mark has_lifecycle; /* not in a child that ran no fork handler */
static unsigned int aside_depth;

/* What the listener's threads call, besides what every sandbox must allow. */
static const long listener_calls[] = {
	SYS_clone3,        SYS_mprotect, SYS_madvise, SYS_prctl,      SYS_close_range,
	SYS_epoll_create1, SYS_dup3,     SYS_fcntl,   SYS_faccessat,  SYS_openat,
	SYS_newfstatat,    SYS_eventfd2, SYS_socket,  SYS_connect,    SYS_sendmsg,
	SYS_recvmsg,       SYS_ppoll,    SYS_getuid,  SYS_membarrier, SYS_pread64,
};

bool listener_may_start_threads(void)
{
	return sandbox_permits_all(listener_calls, ARRAY_SIZE(listener_calls));
}

static bool listens(void)
{
	return __atomic_load_n(&is_listening, __ATOMIC_ACQUIRE);
}

bool listener_sees_socket(enum daemon_idx idx)
{
	const char *path = listener.daemons[idx].socket_path;

	return path[0] && !syscall(SYS_faccessat, AT_FDCWD, path, F_OK);
}

void listener_settle(uint32_t mask)
{
	if (!(__atomic_fetch_and(&listener.unsettled, ~mask, __ATOMIC_SEQ_CST) & mask))
		return;
	if (!LISTENER_GET(unsettled))
		LISTENER_SET(has_given_up, false);
	handoff_report_progress();
	handoff_ring_bell();
}

static void start_listener(bool is_child)
{
	uint32_t present = 0;
	int error;

	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++)
		present |= (uint32_t)listener_sees_socket(idx) << idx;
	listener.is_child = is_child;
	LISTENER_SET(unsettled, present);
	LISTENER_SET(to_try, 0);
	LISTENER_SET(connected, 0);
	LISTENER_SET(is_busy, false);
	LISTENER_SET(is_overdue, false);
	LISTENER_SET(must_stop, false);
	__atomic_store_n(handoff_bell(), 0, __ATOMIC_SEQ_CST);
	own_thread_note_process_name();
	handoff_set_ours(true);
	error = own_thread_start(&listener.watcher, watcher_run);
	if (!error)
		return;
	handoff_set_ours(false);
	listener_settle(UINT32_MAX);
	/* A process that was listening before still has its buffers. */
	(present && !listens() ? lttng_ust_log_error : lttng_ust_log_debug)(
		"session daemons cannot trace this process, nor a child of its fork() for the "
		"first few milliseconds, since it cannot start a thread: %s",
		error == -EINVAL ? "its children go to another PID or time namespace; start it as "
				   "one of them, as `unshare --fork` does"
				 : strerrordesc_np(-error));
}

/* After a timeout, later waits are skipped until the server has caught up. */
static bool wait_for_server(bool (*is_done)(uint32_t argument), uint32_t argument)
{
	if (handoff_wait(is_done, argument, settings.register_timeout_ms))
		return true;
	if (LISTENER_GET(is_busy))
		LISTENER_SET(is_overdue, true);
	return false;
}

static bool is_settled(uint32_t unused)
{
	(void)unused;
	return !LISTENER_GET(unsettled) || LISTENER_GET(must_stop);
}

static void await_registration(void)
{
	if (is_settled(0) || LISTENER_GET(has_given_up))
		return;
	handoff_ring_bell();
	if (wait_for_server(is_settled, 0))
		return;
	LISTENER_SET(has_given_up, true);
	handoff_ring_bell();
	lttng_ust_log_debug("going on before a session daemon has answered");
}

static void init_daemon(enum daemon_idx idx)
{
	listener.daemons[idx] = (struct daemon){
		.link = {.command_fd = -1, .request_fd = -1, .may_block = settings.allow_blocking}};
	endpoint_socket(idx, listener.daemons[idx].socket_path);
}

void listener_start(void)
{
	if (settings.without_listener)
		return;
	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++)
		init_daemon(idx);
	orphan_watch_main_thread();
	process_mark_set(&has_lifecycle, true);
	start_listener(false);
	__atomic_store_n(&is_listening, true, __ATOMIC_RELEASE);
	await_registration();
}

static bool is_served(uint32_t addition)
{
	return (int32_t)(LISTENER_GET(additions_served) - addition) >= 0 || LISTENER_GET(must_stop);
}

void listener_events_added(void)
{
	uint32_t addition;

	if (!listens() || !(LISTENER_GET(connected) | LISTENER_GET(unsettled)) ||
	    !handoff_is_ours())
		return;
	addition = __atomic_add_fetch(&listener.additions, 1, __ATOMIC_SEQ_CST);
	handoff_ring_bell();
	if (own_thread_is_current(&listener.server) || own_thread_is_current(&listener.watcher))
		return;
	await_registration();
	/* A daemon that connects later finds the events anyway. */
	if (LISTENER_GET(connected) && !LISTENER_GET(is_overdue))
		wait_for_server(is_served, addition);
}

/* A child rebuilds what it needs from what the tracer's lock protects. */
void listener_after_fork_in_child(void)
{
	if (!listens())
		return;
	lifecycle = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	process_mark_set(&has_lifecycle, true);
	aside_depth = 0;
	listener.watcher = listener.server = (struct own_thread){0};
	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++) {
		struct daemon *daemon = &listener.daemons[idx];

		/* They were in the table of a thread that the child does not have. */
		daemon->link.command_fd = daemon->link.request_fd = -1;
		daemon->link.is_registered = daemon->is_returning = false;
	}
	orphan_watch_main_thread();
	if (__tsan_init || lttng_ust_private_is_sandboxed() || lttng_ust_lock_is_orphaned())
		is_listening = false;
	else
		start_listener(true);
}

static bool may_manage_listener(void)
{
	return listens() && process_mark_is_set(&has_lifecycle);
}

void listener_await_registration(void)
{
	if (may_manage_listener())
		await_registration();
}

void listener_step_aside(void)
{
	if (!may_manage_listener())
		return;
	pthread_mutex_lock(&lifecycle);
	if (!aside_depth++) {
		LISTENER_SET(must_stop, true);
		handoff_ring_bell();
		handoff_report_progress();
		own_thread_join(&listener.watcher);
	}
	pthread_mutex_unlock(&lifecycle);
}

void listener_resume(void)
{
	if (!may_manage_listener())
		return;
	pthread_mutex_lock(&lifecycle);
	if (aside_depth && !--aside_depth) {
		if (listener_may_start_threads()) {
			start_listener(false);
			await_registration();
		}
	}
	pthread_mutex_unlock(&lifecycle);
}

void listener_leave_if_killed_by(const struct sock_fprog *filter)
{
	for (size_t i = 0; i < ARRAY_SIZE(listener_calls); i++) {
		if (lttng_ust_private_filter_may_kill(filter, listener_calls[i])) {
			lttng_ust_log_debug("leaving the session daemons: the seccomp filter would "
					    "kill the thread that listens to them");
			listener_step_aside();
			return;
		}
	}
}

unsigned int listener_thread_count(void)
{
	return LISTENER_GET(watcher.is_started) + LISTENER_GET(server.is_started);
}
