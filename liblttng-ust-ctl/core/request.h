/* What an application asks of a private daemon. Results are 0 or a negative errno. */
#ifndef LIBLTTNG_UST_CTL_CORE_REQUEST_H
#define LIBLTTNG_UST_CTL_CORE_REQUEST_H

#include "common/wire/fields.h"

/* `count` is the length of the one array that the header's type uses. */
struct request {
	struct wire_header header;
	size_t count;
	const struct lttng_ust_schema_field *contexts;      /* WIRE_DECLARE_CHANNEL */
	const struct lttng_ust_schema_event *const *events; /* WIRE_DECLARE_EVENTS */
	const char *const *names;                           /* WIRE_DECLARE_NAMES */
	struct buffer body;                                 /* WIRE_ASK_PROBES reads it itself */
	int passed_fd;                                      /* or -1 */
	struct arena arena;
};

/* It needs request_fini() either way. */
int request_receive(int sock, struct request *request);
void request_fini(struct request *request);

/* `handle` and `result` are as enum wire_type describes for the request. */
int request_answer(int sock, int32_t handle, int result, const void *body, size_t size);

#endif
