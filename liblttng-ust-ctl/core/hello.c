#include "liblttng-ust-ctl/core/hello.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <lttng/ust-error.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/table.h"
#include "liblttng-ust-ctl/core/peer.h"

#define RECENT_PROCESSES 1024
#define REVISIT_MS 3000

static int receive(int sock, int timeout_ms, struct wire_hello *hello, struct ucred *sender)
{
	struct wire_exchange exchange = wire_exchange_on(sock, timeout_ms);
	socklen_t size = sizeof(*sender);
	int result;

	*hello = (struct wire_hello){0};
	*sender = (struct ucred){.uid = (uid_t)-1, .gid = (gid_t)-1};
	if (getsockopt(sock, SOL_SOCKET, SO_PEERCRED, sender, &size))
		return -LTTNG_UST_ERR_PEERCRED;
	result = wire_recv_bytes(&exchange, hello, sizeof(*hello));
	if (result)
		return result;
	if (hello->magic != WIRE_MAGIC)
		return -LTTNG_UST_ERR_INVAL_MAGIC;
	if (hello->major != WIRE_MAJOR || hello->version != WIRE_VERSION)
		return -LTTNG_UST_ERR_UNSUP_MAJOR;
	return 0;
}

/* Another tracer tries again every few seconds. Returns whether it is new, as far as we recall. */
static bool is_first_refusal(pid_t pid)
{
	static pid_t refused[RECENT_PROCESSES];

	return __atomic_exchange_n(&refused[(size_t)pid % RECENT_PROCESSES], pid,
				   __ATOMIC_RELAXED) != pid;
}

static int refuse_other_tracer(const struct wire_hello *hello, pid_t pid)
{
	/* The daemon logs nothing about a peer that it takes for closed. */
	if (!is_first_refusal(pid))
		return -EPIPE;
	lttng_ust_log_error("process %d runs untraced: it has loaded another tracer's liblttng-ust "
			    "(protocol %u.%u). Start it with this daemon's library path",
			    pid, hello->major, hello->version);
	return -LTTNG_UST_ERR_UNSUP_MAJOR;
}

/* The name goes into metadata, and into the path of a process's own trace. */
static void make_printable(char *name)
{
	for (; *name; name++) {
		if ((unsigned char)*name < ' ' || strchr("\"\\/\x7f", *name))
			*name = '_';
	}
}

/*
 * That path is made of the name, the PID and the second of registration. A process that returns
 * at once, as after unshare(), would overwrite its first trace, so it gets a suffix: "~2", "~3"...
 */
static void make_distinct(char *name, pid_t pid)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct visit {
		uint64_t identity;
		int64_t time_ms;
		unsigned int count;
	} recent[RECENT_PROCESSES];
	const struct visit first = {table_hash_text(pid, name), monotonic_ms(), 1};
	struct visit *visit = &recent[(size_t)pid % RECENT_PROCESSES];
	char suffix[sizeof("~4294967295")];
	unsigned int count;

	pthread_mutex_lock(&lock);
	count = visit->identity == first.identity && first.time_ms - visit->time_ms < REVISIT_MS
			? visit->count + 1
			: 1;
	*visit = first;
	visit->count = count;
	pthread_mutex_unlock(&lock);
	if (count > 1) {
		const size_t length = snprintf(suffix, sizeof(suffix), "~%u", count);

		memcpy(name + strnlen(name, WIRE_PROCNAME_SIZE - 1 - length), suffix, length + 1);
	}
}

int hello_receive(int sock, struct hello *hello)
{
	const struct wire_hello *message = &hello->message;
	const struct clock_source *clock = lttng_ust_clock_source();
	const int result = receive(sock, PEER_PATIENCE_MS, &hello->message, &hello->sender);

	wire_copy_name(hello->name, message->name, WIRE_PROCNAME_SIZE);
	make_printable(hello->name);
	if (result == -LTTNG_UST_ERR_UNSUP_MAJOR)
		return refuse_other_tracer(message, hello->sender.pid);
	if (result)
		return result;
	if (message->role != WIRE_ROLE_COMMANDS && message->role != WIRE_ROLE_NOTIFY)
		return -LTTNG_UST_ERR_INVAL_SOCKET_TYPE;
	if (message->long_bits != 64)
		return -EPROTO;
	if (hello->sender.pid <= 0)
		return -LTTNG_UST_ERR_PEERCRED_PID;
	if (message->role == WIRE_ROLE_COMMANDS && clock->kind == CLOCK_KIND_PLUGIN &&
	    message->clock_fingerprint != clock->fingerprint)
		lttng_ust_log_error("process %d (%s) is not on this daemon's clock, so its events "
				    "count as lost. Give both the same LTTNG_UST_CLOCK_PLUGIN",
				    hello->sender.pid, hello->name);
	if (message->role == WIRE_ROLE_COMMANDS)
		make_distinct(hello->name, hello->sender.pid);
	peer_reset(sock);
	return 0;
}

/* Takes the same time wherever the two differ. */
static bool is_token(const char *token, const char *offered)
{
	unsigned int difference = 0;

	for (size_t i = 0; i < WIRE_TOKEN_LENGTH; i++)
		difference |= (unsigned char)(token[i] ^ offered[i]);
	return !difference;
}

int hello_receive_private(int sock, const char *token, struct hello *hello)
{
	const int result = receive(sock, WIRE_SOCKET_TIMEOUT, &hello->message, &hello->sender);

	wire_copy_name(hello->name, hello->message.name, sizeof(hello->name));
	if (result)
		return result == -LTTNG_UST_ERR_INVAL_MAGIC ? -EPROTO : result;
	if (!is_token(token, hello->message.token))
		return -EACCES;
	return hello->message.role >= WIRE_ROLE_JOIN && hello->message.role <= WIRE_ROLE_HOLD
		       ? 0
		       : -EPROTO;
}
