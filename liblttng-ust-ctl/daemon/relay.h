/*
 * Carries one notifier group's notifications from its queue to the daemon's pipe.
 *
 * Applications never get the pipe. They could not keep it in their descriptor table, and half a
 * message there would hang lttng-sessiond. What is queued also outlives a crash.
 *
 * One thread at a time may use a relay and its rules.
 */
#ifndef LIBLTTNG_UST_CTL_DAEMON_RELAY_H
#define LIBLTTNG_UST_CTL_DAEMON_RELAY_H

#include <stdbool.h>
#include <stdint.h>

#include <lttng/ust-abi.h>

#include "common/compiler.h"

struct relay;
struct relay_rule;

/* The objects of groups and of notifiers point to these. Any other object gives NULL. */
static inline struct relay *relay_of(const struct lttng_ust_abi_object_data *object)
{
	return object && object->type == LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP
		       ? object->u.counter.data
		       : NULL;
}

static inline struct relay_rule *relay_rule_of(const struct lttng_ust_abi_object_data *object)
{
	return object && object->type == LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER
		       ? object->u.counter.data
		       : NULL;
}

/* Keeps a copy of the descriptor. */
int relay_create(int pipe_fd, struct relay **relay) MUST_CHECK;

/* Delivers what is queued. The memory goes once the rules have too. Accepts NULL. */
void relay_destroy(struct relay *relay);

/* The first call creates the queue and a thread, and gives a descriptor to close. Else -1. */
int relay_start(struct relay *relay, int *queue_fd) MUST_CHECK;

/* Undoes that, for a queue that never reached the application. */
void relay_cancel(struct relay *relay);

/* Notifications with this token pass once the rule is enabled. NULL without memory. */
struct relay_rule *relay_add_rule(struct relay *relay, uint64_t token);
void relay_add_capture(struct relay_rule *rule);
void relay_enable_rule(struct relay_rule *rule);

/* Delivers what is queued first. Accepts NULL. */
void relay_remove_rule(struct relay_rule *rule, bool application_is_gone);

#endif
