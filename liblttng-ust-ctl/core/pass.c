#include "liblttng-ust-ctl/core/pass.h"

#include <errno.h>

#include <lttng/ust-error.h>

#include "common/base/log.h"

int pass_send(int sock, enum wire_type type, uint32_t number, int fd)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	const struct wire_header header = {
		.type = type, .serial = WIRE_CONSUMER_MARK, .value = (int32_t)number};

	if (type != WIRE_PASS_END && fd < 0)
		return -EINVAL;
	return wire_send(&exchange, header, NULL, fd);
}

static int check_passed(const struct wire_header *header, enum wire_type expected, int fd)
{
	if (header->serial != WIRE_CONSUMER_MARK) {
		lttng_ust_log_error("the consumer daemon has loaded another liblttng-ust-ctl. "
				    "Give both daemons the same library path");
		return -LTTNG_UST_ERR_INVAL_MAGIC;
	}
	if (header->type == WIRE_PASS_END && expected == WIRE_PASS_RING)
		return -LTTNG_UST_ERR_NOENT;
	if (header->type != expected || header->value < 0)
		return -EPROTO;
	/* The kernel drops a descriptor that our table has no room for. */
	return fd < 0 ? -EMFILE : 0;
}

int pass_receive(int sock, enum wire_type expected, uint32_t *number)
{
	struct wire_exchange exchange = wire_exchange_on(sock, WIRE_SOCKET_TIMEOUT);
	struct buffer no_body = {0};
	struct wire_header header;
	int fd, result = wire_recv(&exchange, &header, &no_body, 0, &fd);

	if (!result || result == -EPROTO)
		result = check_passed(&header, expected, fd);
	*number = header.value;
	if (result)
		wire_close(&fd);
	return result ?: fd;
}
