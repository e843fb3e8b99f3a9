/*
 * Carries one notifier group's notifications from its queue to the daemon's pipe.
 *
 * Applications never get the pipe. They could not keep it in their descriptor table, and half a
 * message there would hang lttng-sessiond. What is queued also outlives a crash.
 *
 * One thread at a time may use a relay and its rules.
 */
#ifndef LIBLTTNG_UST_CTL_CORE_RELAY_H
#define LIBLTTNG_UST_CTL_CORE_RELAY_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/trigger/queue.h"

struct relay;
struct relay_rule;

/* Lays a notification out as the daemon reads it, and returns its size. */
typedef size_t relay_encoder(const struct notification *notification,
			     unsigned char bytes[PIPE_BUF]);

/* Keeps a copy of the descriptor. */
int relay_create(int pipe_fd, relay_encoder *encode, struct relay **relay) MUST_CHECK;

/* Delivers what is queued. The memory goes once the rules have too. Accepts NULL. */
void relay_destroy(struct relay *relay);

/* The first call creates the queue and a thread, and gives a descriptor to close. Else -1. */
int relay_start(struct relay *relay, int *queue_fd) MUST_CHECK;

/* Undoes that, for a queue that never reached the application. */
void relay_cancel(struct relay *relay);

/* Notifications with this token pass once the rule is enabled. NULL without memory. */
struct relay_rule *relay_add_rule(struct relay *relay, uint64_t token);
void relay_add_capture(struct relay_rule *rule, bool takes_blobs);
void relay_enable_rule(struct relay_rule *rule);

/* Delivers what is queued first. Accepts NULL. */
void relay_remove_rule(struct relay_rule *rule, bool application_is_gone);

#endif
