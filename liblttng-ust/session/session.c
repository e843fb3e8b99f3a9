/* The life of owners, sessions and channels, and the end of maps. */
#include <string.h>

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/session/objects.h"
#include "liblttng-ust/session/route.h"
#include "liblttng-ust/session/type.h"

struct owner *owners;

#define UNLINK(head, item) \
	do { \
		__typeof__(item) *link = &(head); \
		while (*link != (item)) \
			link = &(*link)->next; \
		*link = (item)->next; \
	} while (0)

static void channel_free(struct rcu_garbage *garbage)
{
	struct channel *channel = CONTAINER_OF(garbage, struct channel, garbage);

	for (size_t i = 0; i < channel->outlet.context_count; i++)
		context_destroy(channel->outlet.contexts[i]);
	ring_writer_destroy(channel->outlet.writer);
	free(channel);
}

/* Unlinked, but still in routes. Retiring them now would let another thread free them early. */
static struct channel *dropped_channels;
static struct map *dropped_maps;

static void channel_drop(struct channel *channel)
{
	UNLINK(channel->session->channels, channel);
	/* Rings that a successor replaces are still read, so a blocked event can go on waiting. */
	if (!channel->session->owner->is_replaced)
		ring_writer_unblock(channel->outlet.writer, true);
	rules_free(channel->rules);
	ids_clear(&channel->ids);
	channel->next = dropped_channels;
	dropped_channels = channel;
}

static void map_drop(struct map *map)
{
	UNLINK(map->session->maps, map);
	rules_free(map->rules);
	map->next = dropped_maps;
	dropped_maps = map;
}

static void session_drop(struct session *session)
{
	UNLINK(session->owner->sessions, session);
	while (session->channels)
		channel_drop(session->channels);
	while (session->maps)
		map_drop(session->maps);
	free(session);
}

static void owner_drop(struct owner *owner)
{
	UNLINK(owners, owner);
	for (struct owner *other = owners; other; other = other->next) {
		if (other->predecessor == owner)
			other->predecessor = NULL;
	}
	while (owner->sessions)
		session_drop(owner->sessions);
	rules_free(owner->notifiers);
	free(owner);
}

void objects_withdraw_and_unlock(int patience_ms)
{
	routes_update(0);
	for (struct channel *channel; (channel = dropped_channels);) {
		dropped_channels = channel->next;
		lttng_ust_rcu_retire(&channel->garbage, channel_free);
	}
	for (struct map *map; (map = dropped_maps);) {
		dropped_maps = map->next;
		lttng_ust_rcu_retire(&map->garbage, map_free);
	}
	lttng_ust_unlock();
	lttng_ust_rcu_drain(patience_ms);
}

int owner_create(const struct owner_ops *ops, struct link *link, struct owner *predecessor,
		 struct owner **result)
{
	struct owner *owner = malloc(sizeof(*owner));

	if (!owner)
		return -ENOMEM;
	lttng_ust_lock();
	*owner = (struct owner){
		.next = owners, .ops = ops, .link = link, .predecessor = predecessor};
	owners = owner;
	lttng_ust_unlock();
	*result = owner;
	return 0;
}

void owner_take_over(struct owner *owner)
{
	if (!owner->predecessor)
		return;
	owner->predecessor->is_replaced = true;
	owner_destroy(owner->predecessor);
	owner_sync(owner);
}

void owner_destroy(struct owner *owner)
{
	int patience_ms;

	if (!owner)
		return;
	lttng_ust_lock();
	patience_ms = owner->notifiers ? RCU_FOREVER : RCU_PATIENCE_MS;
	owner_drop(owner);
	objects_withdraw_and_unlock(patience_ms);
}

void owner_forget_ids(struct owner *owner)
{
	lttng_ust_lock();
	for (struct session *session = owner->sessions; session; session = session->next) {
		for (struct channel *channel = session->channels; channel; channel = channel->next)
			ids_clear(&channel->ids);
	}
	owner->changed = true;
	lttng_ust_unlock();
}

static void session_unblock(const struct session *session, bool unblocked)
{
	for (struct channel *channel = session->channels; channel; channel = channel->next)
		ring_writer_unblock(channel->outlet.writer, unblocked);
}

void owner_wait_quiescent(struct owner *owner)
{
	if (lttng_ust_rcu_drain(RCU_PATIENCE_MS))
		return;
	/* A writer blocked on a full ring of a stopped session may wait for ever. */
	for (struct session *session = owner->sessions; session; session = session->next) {
		if (!session->active)
			session_unblock(session, true);
	}
	lttng_ust_rcu_drain(RCU_PATIENCE_MS);
}

int session_create(struct owner *owner, struct session **result)
{
	struct session *session = malloc(sizeof(*session));

	if (!session)
		return -ENOMEM;
	lttng_ust_lock();
	*session = (struct session){.next = owner->sessions, .owner = owner};
	owner->sessions = session;
	lttng_ust_unlock();
	*result = session;
	return 0;
}

void session_destroy(struct session *session)
{
	lttng_ust_lock();
	session_drop(session);
	objects_withdraw_and_unlock(RCU_PATIENCE_MS);
}

int session_set_active(struct session *session, bool active)
{
	if (session->active == active)
		return -EBUSY;
	if (active)
		session_unblock(session, false);
	lttng_ust_lock();
	session->active = active;
	session->dump_due = active;
	session->owner->changed = true;
	lttng_ust_unlock();
	return 0;
}

void session_request_statedump(struct session *session)
{
	session->dump_due = true;
}

int channel_create(struct session *session, struct channel_address address,
		   struct ring_writer *writer, struct channel **result)
{
	struct channel *channel = malloc(sizeof(*channel));

	if (!channel)
		return -ENOMEM;
	lttng_ust_lock();
	*channel = (struct channel){
		.next = session->channels,
		.session = session,
		.address = address,
		.enabled = true,
		.outlet.writer = writer,
		.outlet.identity_only = true,
	};
	session->channels = channel;
	lttng_ust_unlock();
	*result = channel;
	return 0;
}

void channel_destroy(struct channel *channel)
{
	lttng_ust_lock();
	channel_drop(channel);
	objects_withdraw_and_unlock(RCU_PATIENCE_MS);
}

void map_destroy(struct map *map)
{
	lttng_ust_lock();
	map_drop(map);
	objects_withdraw_and_unlock(RCU_PATIENCE_MS);
}

void channel_set_enabled(struct channel *channel, bool enabled)
{
	lttng_ust_lock();
	channel->session->owner->changed |= channel->enabled != enabled;
	channel->enabled = enabled;
	lttng_ust_unlock();
}

int channel_add_context(struct channel *channel, struct context *context)
{
	if (channel->state != CHANNEL_NEW)
		return -EPERM;
	for (size_t i = 0; i < channel->outlet.context_count; i++) {
		if (!strcmp(channel->outlet.contexts[i]->field.name, context->field.name))
			return -EEXIST;
	}
	if (channel->outlet.context_count == CHANNEL_MAX_CONTEXTS)
		return -E2BIG;
	lttng_ust_lock();
	channel->outlet.contexts[channel->outlet.context_count++] = context;
	channel->outlet.identity_only =
		contexts_find_on_strip(channel->outlet.contexts, channel->outlet.context_count,
				       &channel->outlet.strip_part);
	lttng_ust_unlock();
	return 0;
}
