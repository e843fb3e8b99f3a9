/* The first message on each socket. */
#include <endian.h>
#include <errno.h>
#include <string.h>

#include <lttng/ust-ctl-daemon.h>

#include "common/base/clock.h"
#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/records.h"
#include "liblttng-ust-ctl/core/hello.h"

_Static_assert(LTTNG_UST_CTL_TOKEN_LENGTH == WIRE_TOKEN_LENGTH, "a token fits the wire");

uint64_t lttng_ust_ctl_clock_fingerprint(void)
{
	return lttng_ust_clock_source()->fingerprint;
}

int lttng_ust_ctl_recv_reg_msg(int sock, enum lttng_ust_ctl_socket_type *type, uint32_t *major,
			       uint32_t *minor, uint32_t *pid, uint32_t *ppid, uint32_t *uid,
			       uint32_t *gid, uint32_t *long_bits, uint32_t *align8,
			       uint32_t *align16, uint32_t *align32, uint32_t *align64,
			       uint32_t *align_long, int *byte_order, char *name)
{
	struct hello hello;
	const int result = hello_receive(sock, &hello);

	*type = hello.message.role == WIRE_ROLE_NOTIFY ? LTTNG_UST_CTL_SOCKET_NOTIFY
						       : LTTNG_UST_CTL_SOCKET_CMD;
	*major = result ? hello.message.major : generation.protocol_major;
	*minor = result ? hello.message.version : LTTNG_UST_ABI_MINOR_VERSION;
	*pid = hello.sender.pid;
	/* In another PID namespace the parent's number means nothing here. */
	*ppid = hello.message.pid == (uint32_t)hello.sender.pid ? hello.message.ppid : 0;
	*uid = hello.sender.uid;
	*gid = hello.sender.gid;
	*long_bits = hello.message.long_bits;
	*align8 = *align16 = *align32 = *align64 = *align_long = CHAR_BIT;
	*byte_order = LITTLE_ENDIAN;
	wire_copy_name(name, hello.name, LTTNG_UST_ABI_PROCNAME_LEN);
	records_mend_text(name);

	return result;
}

int lttng_ust_ctl_recv_hello(int sock, const char *token, struct lttng_ust_ctl_hello *visible)
{
	struct hello hello;
	int result;

	if (!visible || !token || strlen(token) != LTTNG_UST_CTL_TOKEN_LENGTH)
		return -EINVAL;
	result = hello_receive_private(sock, token, &hello);
	*visible = (struct lttng_ust_ctl_hello){
		.pid = hello.sender.pid, .uid = hello.sender.uid, .gid = hello.sender.gid};
	if (result)
		return result;
	visible->joining = hello.message.role == WIRE_ROLE_JOIN;
	visible->clock_fingerprint = hello.message.clock_fingerprint;
	wire_copy_name(visible->clock_name, hello.message.clock_name, sizeof(visible->clock_name));
	memcpy(visible->name, hello.name, sizeof(visible->name));
	return 0;
}
