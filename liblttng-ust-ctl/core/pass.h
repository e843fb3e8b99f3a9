/* Handing a channel's descriptors from a consumer to its session daemon. */
#ifndef LIBLTTNG_UST_CTL_CORE_PASS_H
#define LIBLTTNG_UST_CTL_CORE_PASS_H

#include "common/wire/socket.h"

/* `type` is one of the WIRE_PASS_* messages. Returns 0 or a negative error. */
int pass_send(int sock, enum wire_type type, uint32_t number, int fd);

/* Returns the descriptor or a negative error: -LTTNG_UST_ERR_NOENT after the last ring. */
int pass_receive(int sock, enum wire_type expected, uint32_t *number);

#endif
