/* The listener's thread that sleeps on sockets. It alone uses the daemons' links. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/log.h"
#include "liblttng-ust/control/listener/declare.h"
#include "liblttng-ust/control/listener/handoff.h"
#include "liblttng-ust/control/listener/listener.h"

static void disconnect(enum daemon_idx idx)
{
	struct link *link = &listener.daemons[idx].link;

	wire_close(&link->command_fd);
	wire_close(&link->request_fd);
	listener.daemons[idx].is_returning = false;
	link_close(link);
	__atomic_fetch_and(&listener.connected, ~(1U << idx), __ATOMIC_SEQ_CST);
	handoff_ring_bell();
}

static int connect_socket(enum daemon_idx idx, enum wire_role role, int *fd)
{
	const char *path = listener.daemons[idx].socket_path;
	const int result = link_connect(path, strlen(path), role, NULL, DAEMON_PATIENCE_MS);

	*fd = result < 0 ? -1 : result;
	return result < 0 ? result : 0;
}

/* The daemon needs the two sockets in this order. */
static int connect_daemon(enum daemon_idx idx)
{
	struct link *link = &listener.daemons[idx].link;
	int result;

	/* A child has its parent's handles. */
	link_close(link);
	__atomic_fetch_or(&listener.connected, 1U << idx, __ATOMIC_SEQ_CST);
	result = connect_socket(idx, WIRE_ROLE_COMMANDS, &link->command_fd);
	if (!result)
		result = connect_socket(idx, WIRE_ROLE_NOTIFY, &link->request_fd);
	if (!result)
		result = link_open(link, &declare_ops);
	if (result) {
		lttng_ust_log_debug("no session daemon answers at %s: %s",
				    listener.daemons[idx].socket_path, strerrordesc_np(-result));
		disconnect(idx);
		listener_settle(1U << idx);
	}
	return result;
}

/* A daemon that is merely out of reach, as after chroot(), still reads what a child inherited. */
static void try_daemon(enum daemon_idx idx)
{
	struct link *link = &listener.daemons[idx].link;

	if (link->command_fd < 0 && connect_daemon(idx) == -ECONNREFUSED)
		link_abandon(link);
}

/* Either end may have lost patience with the other, so one more try comes before giving up. */
static void recover(enum daemon_idx idx, int error)
{
	const struct daemon *daemon = &listener.daemons[idx];
	struct link *link = &listener.daemons[idx].link;
	const bool was_registered = link->is_registered;

	if (was_registered)
		lttng_ust_log_debug("lost the session daemon at %s: %s", daemon->socket_path,
				    strerrordesc_np(-error));
	else
		lttng_ust_log_debug(
			"the session daemon at %s refused this process, which runs "
			"untraced: it may have loaded another tracer's liblttng-ust-ctl",
			daemon->socket_path);
	disconnect(idx);
	listener.daemons[idx].is_returning = was_registered && !connect_daemon(idx);
	if (listener.daemons[idx].is_returning)
		return;
	link_abandon(link);
	listener_settle(1U << idx);
}

static void serve(enum daemon_idx idx)
{
	struct link *link = &listener.daemons[idx].link;
	const bool was_registered = link->is_registered;
	const int result = link_serve(link, DAEMON_PATIENCE_MS);

	if (result || link->is_broken) {
		recover(idx, result ? result : -ETIMEDOUT);
	} else if (link->is_registered && !was_registered) {
		listener.daemons[idx].is_returning = false;
		link_forget_refused_keys(link);
		lttng_ust_log_debug("registered with the session daemon at %s",
				    listener.daemons[idx].socket_path);
		listener_settle(1U << idx);
	}
}

static void serve_additions(void)
{
	const uint32_t additions = LISTENER_GET(additions);
	bool is_served = true;

	if (additions == LISTENER_GET(additions_served))
		return;
	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++) {
		struct link *link = &listener.daemons[idx].link;

		if (link->is_registered)
			owner_sync(link->owner);
		if (link->is_registered && link->is_broken)
			recover(idx, -ETIMEDOUT);
		is_served &= !listener.daemons[idx].is_returning;
	}
	if (!is_served)
		return;
	LISTENER_SET(additions_served, additions);
	handoff_report_progress();
}

/* `watched` has a place for each daemon, and one for the eventfd. */
static void sleep_on(struct pollfd *watched)
{
	uint64_t wakes;

	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++)
		watched[idx] = (struct pollfd){listener.daemons[idx].link.command_fd, POLLIN, 0};
	watched[DAEMON_COUNT] = (struct pollfd){listener.server_wake_fd, POLLIN, 0};
	LISTENER_SET(is_busy, false);
	LISTENER_SET(is_overdue, false);
	wire_poll(watched, DAEMON_COUNT + 1, WIRE_FOREVER);
	LISTENER_SET(is_busy, true);
	if (watched[DAEMON_COUNT].revents)
		syscall(SYS_read, listener.server_wake_fd, &wakes, sizeof(wakes));
}

void server_run(void)
{
	while (!LISTENER_GET(must_stop)) {
		struct pollfd watched[DAEMON_COUNT + 1];
		uint32_t to_try;

		sleep_on(watched);
		to_try = __atomic_exchange_n(&listener.to_try, 0, __ATOMIC_SEQ_CST);
		for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++) {
			if (watched[idx].revents)
				serve(idx);
			if (to_try & 1U << idx && !LISTENER_GET(must_stop))
				try_daemon(idx);
		}
		serve_additions();
	}
	for (enum daemon_idx idx = 0; idx < DAEMON_COUNT; idx++)
		disconnect(idx);
}
