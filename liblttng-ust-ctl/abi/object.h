/* The objects that a daemon holds for what it has made in an application. */
#ifndef LIBLTTNG_UST_CTL_ABI_OBJECT_H
#define LIBLTTNG_UST_CTL_ABI_OBJECT_H

#include <lttng/ust-ctl-daemon.h>

#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/core/call.h"

/* An object that no application knows, and that holds no descriptor. NULL without memory. */
struct lttng_ust_abi_object_data *object_create(enum lttng_ust_abi_object_type type);

/* Gives the object to the caller with the handle that a command returned, or frees it. */
int object_settle(struct lttng_ust_abi_object_data *created, int handle,
		  struct lttng_ust_abi_object_data **object);

/* An object with a copy of the descriptor, unless that is -1, and with a number. */
int object_wrap_copy(enum lttng_ust_abi_object_type type, int fd, uint64_t number,
		     struct lttng_ust_abi_object_data **object);

/* Sends the object's descriptor and number to the application's object `handle`. */
int object_send_descriptor(int sock, enum wire_type type, int handle,
			   const struct lttng_ust_abi_object_data *object);

/* Lays a rule out, and makes its object. */
int object_prepare_rule(struct abi_match match, enum lttng_ust_abi_object_type type,
			struct wire_rule *rule, struct lttng_ust_abi_object_data **created);

static inline bool object_is(const struct lttng_ust_abi_object_data *object,
			     enum lttng_ust_abi_object_type type)
{
	return object && object->type == type;
}

/* The objects of groups and of notifiers point to these. Any other object gives NULL. */
static inline struct relay *relay_of(const struct lttng_ust_abi_object_data *object)
{
	return object_is(object, LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP)
		       ? object->u.counter.data
		       : NULL;
}

static inline struct relay_rule *relay_rule_of(const struct lttng_ust_abi_object_data *object)
{
	return object_is(object, LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER) ? object->u.counter.data
									   : NULL;
}

#endif
