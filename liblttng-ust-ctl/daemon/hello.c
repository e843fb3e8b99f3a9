/* The first message on each socket. */
#include <endian.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include <lttng/ust-ctl-daemon.h>
#include <lttng/ust-error.h>

#include "common/clock.h"
#include "common/log.h"
#include "common/table.h"
#include "common/wire/socket.h"
#include "liblttng-ust-ctl/daemon/peer.h"

#define RECENT_PROCESSES 1024
#define REVISIT_MS 3000

uint64_t lttng_ust_ctl_clock_fingerprint(void)
{
	return lttng_ust_clock_source()->fingerprint;
}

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
	if (hello->magic != LTTNG_UST_ABI_COMM_MAGIC)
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
	const struct visit first = {table_hash_text(pid, name), wire_now_ms(), 1};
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

		memcpy(name + strnlen(name, LTTNG_UST_ABI_PROCNAME_LEN - 1 - length), suffix,
		       length + 1);
	}
}

int lttng_ust_ctl_recv_reg_msg(int sock, enum lttng_ust_ctl_socket_type *type, uint32_t *major,
			       uint32_t *minor, uint32_t *pid, uint32_t *ppid, uint32_t *uid,
			       uint32_t *gid, uint32_t *long_bits, uint32_t *align8,
			       uint32_t *align16, uint32_t *align32, uint32_t *align64,
			       uint32_t *align_long, int *byte_order, char *name)
{
	struct wire_hello hello;
	struct ucred sender;
	const int result = receive(sock, PEER_PATIENCE_MS, &hello, &sender);

	*type = hello.role == WIRE_ROLE_NOTIFY ? LTTNG_UST_CTL_SOCKET_NOTIFY
					       : LTTNG_UST_CTL_SOCKET_CMD;
	*major = result ? hello.major : LTTNG_UST_ABI_MAJOR_VERSION;
	*minor = result ? hello.version : LTTNG_UST_ABI_MINOR_VERSION;
	*pid = sender.pid;
	/* In another PID namespace the parent's number means nothing here. */
	*ppid = hello.pid == (uint32_t)sender.pid ? hello.ppid : 0;
	*uid = sender.uid;
	*gid = sender.gid;
	*long_bits = hello.long_bits;
	*align8 = *align16 = *align32 = *align64 = *align_long = CHAR_BIT;
	*byte_order = BYTE_ORDER;
	wire_copy_name(name, hello.name, LTTNG_UST_ABI_PROCNAME_LEN);
	make_printable(name);

	if (result == -LTTNG_UST_ERR_UNSUP_MAJOR)
		return refuse_other_tracer(&hello, sender.pid);
	if (result)
		return result;
	if (hello.role != WIRE_ROLE_COMMANDS && hello.role != WIRE_ROLE_NOTIFY)
		return -LTTNG_UST_ERR_INVAL_SOCKET_TYPE;
	if (hello.long_bits != 32 && hello.long_bits != 64)
		return -EPROTO;
	if (sender.pid <= 0)
		return -LTTNG_UST_ERR_PEERCRED_PID;
	if (hello.role == WIRE_ROLE_COMMANDS &&
	    hello.clock_fingerprint != lttng_ust_ctl_clock_fingerprint())
		lttng_ust_log_error("process %d (%s) is not on this daemon's clock, so its events "
				    "count as lost. Give both the same LTTNG_UST_CLOCK_PLUGIN",
				    sender.pid, name);
	if (hello.role == WIRE_ROLE_COMMANDS)
		make_distinct(name, sender.pid);
	peer_reset(sock);
	return 0;
}

/* Takes the same time wherever the two differ. */
static bool is_token(const char *token, const char *offered)
{
	unsigned int difference = 0;

	for (size_t i = 0; i < LTTNG_UST_CTL_TOKEN_LENGTH; i++)
		difference |= (unsigned char)(token[i] ^ offered[i]);
	return !difference;
}

int lttng_ust_ctl_recv_hello(int sock, const char *token, struct lttng_ust_ctl_hello *hello)
{
	struct wire_hello message;
	struct ucred sender;
	int result;

	if (!hello || !token || strlen(token) != LTTNG_UST_CTL_TOKEN_LENGTH)
		return -EINVAL;
	result = receive(sock, WIRE_SOCKET_TIMEOUT, &message, &sender);
	*hello = (struct lttng_ust_ctl_hello){
		.pid = sender.pid, .uid = sender.uid, .gid = sender.gid};
	if (result)
		return result == -LTTNG_UST_ERR_INVAL_MAGIC ? -EPROTO : result;
	if (!is_token(token, message.token))
		return -EACCES;
	if (message.role != WIRE_ROLE_JOIN && message.role != WIRE_ROLE_DECLARE)
		return -EPROTO;
	hello->joining = message.role == WIRE_ROLE_JOIN;
	hello->clock_fingerprint = message.clock_fingerprint;
	wire_copy_name(hello->clock_name, message.clock_name, sizeof(hello->clock_name));
	wire_copy_name(hello->name, message.name, sizeof(hello->name));
	peer_reset(sock);
	return 0;
}
