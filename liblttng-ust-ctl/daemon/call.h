/* One command to an application, and its reply. */
#ifndef LIBLTTNG_UST_CTL_DAEMON_CALL_H
#define LIBLTTNG_UST_CTL_DAEMON_CALL_H

#include <lttng/ust-ctl.h>

#include "common/wire/socket.h"

struct call {
	struct wire_header header;
	const void *body;
	const int *passed_fd; /* or NULL */
	void *answer;         /* for the body of a reply that reports success */
	size_t answer_size;
};

/*
 * Returns the application's result, or the socket's failure. After the latter the socket is shut
 * down: a late reply would answer the next command.
 */
int call_run(int sock, const struct call *call);

/* A command with no body. */
int call_plain(int sock, enum wire_type type, int handle, int value);

/* Chooses a handle for a WIRE_CREATE_* command, and returns it. */
int call_create(int sock, struct call *call);

/* The same, wrapping the handle in a new object. */
int call_create_object(int sock, struct call *call, enum lttng_ust_abi_object_type type,
		       struct lttng_ust_abi_object_data **object);

/* An object that no application knows, and that holds no descriptor. NULL without memory. */
struct lttng_ust_abi_object_data *call_new_object(enum lttng_ust_abi_object_type type);

static inline bool call_is_object(const struct lttng_ust_abi_object_data *object,
				  enum lttng_ust_abi_object_type type)
{
	return object && object->type == type;
}

#endif
