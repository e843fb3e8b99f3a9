#include "liblttng-ust/control/link/link.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <lttng/ust-clock.h>

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/control/link/handle.h"
#include "liblttng-ust/emit/notify.h"
#include "liblttng-ust/own/thread.h"
#include "liblttng-ust/session/objects.h"

/* Anyone may take an abstract address that a killed recorder has left. */
static bool is_trusted(int fd)
{
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);

	return !syscall(SYS_getsockopt, fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       (peer.uid == 0 || peer.uid == geteuid() || peer.uid == getuid());
}

static int greet(int fd, enum wire_role role, const char *token, int timeout_ms)
{
	struct wire_exchange exchange = wire_exchange_on(fd, timeout_ms);
	struct wire_hello hello = {.magic = WIRE_MAGIC,
				   .major = WIRE_MAJOR,
				   .version = WIRE_VERSION,
				   .pid = getpid(),
				   .ppid = getppid(),
				   .long_bits = sizeof(long) * CHAR_BIT,
				   .role = role,
				   .clock_fingerprint = lttng_ust_clock_source()->fingerprint};
	const char *clock_name = lttng_ust_trace_clock_current()->name();

	if (token) {
		if (!is_trusted(fd))
			return -EACCES;
		memcpy(hello.token, token, sizeof(hello.token));
	}
	own_thread_process_name(hello.name);
	memcpy(hello.clock_name, clock_name, strnlen(clock_name, sizeof(hello.clock_name)));
	return wire_send_bytes(&exchange, &hello, sizeof(hello));
}

int link_connect(const char *address, size_t length, enum wire_role role, const char *token,
		 int timeout_ms)
{
	int fd = wire_connect(address, length, timeout_ms);
	const int result = fd < 0 ? fd : greet(fd, role, token, timeout_ms);

	if (result)
		wire_close(&fd);
	return result ? result : fd;
}

/* The link's owner that records, or the one that waits to take over from it. */
static struct owner *find_owner(const struct link *link, bool waiting)
{
	struct owner *owner;

	lttng_ust_lock();
	for (owner = owners; owner; owner = owner->next) {
		if (owner->link == link && waiting == (owner->predecessor != NULL))
			break;
	}
	lttng_ust_unlock();
	return owner;
}

/*
 * Destroys a half-built successor, and returns the owner that records. It searches the list,
 * because fork() can come between a change of owners and our note of it.
 */
static struct owner *sole_owner(const struct link *link)
{
	owner_destroy(find_owner(link, true));
	return find_owner(link, false);
}

int link_open(struct link *link, const struct owner_ops *ops)
{
	return owner_create(ops, link, sole_owner(link), &link->owner);
}

void link_close(struct link *link)
{
	handles_forget(link);
	sinks_retire(link->sinks);
	link->owner = NULL;
	link->is_registered = false;
	link->is_broken = false;
	link->full_map = 0;
}

static void free_node(struct table_node *node)
{
	free(node);
}

void link_forget_refused_keys(struct link *link)
{
	lttng_ust_lock();
	table_clear(&link->refused_keys, free_node);
	lttng_ust_unlock();
}

void link_abandon(struct link *link)
{
	naming_leave(link);
	link_forget_refused_keys(link);
	owner_destroy(sole_owner(link));
	sinks_collect(&link->sinks);
}
