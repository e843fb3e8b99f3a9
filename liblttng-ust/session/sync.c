/*
 * Bringing one owner up to date with its daemon. The tracer's lock is dropped for each round
 * trip: only this thread changes the owner's objects, and what it sends are types, which stay
 * even if their providers go.
 */
#include "common/base/log.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/session/route.h"
#include "liblttng-ust/context/thread.h"

struct batch {
	uint64_t serial;
	struct event_id **ids;
	const struct lttng_ust_schema_event **schemas;
	int64_t *answers;
	size_t count;
};

static int register_channel(struct channel *channel)
{
	const struct owner *owner = channel->session->owner;
	struct lttng_ust_schema_field fields[CHANNEL_MAX_CONTEXTS];
	enum ring_header header;
	int error;

	for (size_t i = 0; i < channel->outlet.context_count; i++)
		fields[i] = channel->outlet.contexts[i]->field;
	lttng_ust_unlock();
	error = owner->ops->register_channel(owner->link, channel->address, fields,
					     channel->outlet.context_count, &header);
	lttng_ust_lock();
	if (error)
		lttng_ust_log_debug("the daemon did not take a channel: error %d", -error);
	else
		ring_writer_set_header(channel->outlet.writer, header);
	channel->refusal = error;
	channel->state = error ? CHANNEL_REFUSED : CHANNEL_REGISTERED;
	return error;
}

static void batch_add(struct batch *batch, struct channel *channel, struct event_type *type)
{
	struct event_id *id = ids_find(&channel->ids, type);

	/* A child may inherit a request that another thread of its parent was making. */
	if (id && (id->state == EVENT_ID_ANSWERED || id->batch_serial == batch->serial))
		return;
	if (!id)
		id = ids_add(&channel->ids, type);
	if (!id) {
		lttng_ust_log_error("cannot record %s: out of memory", type->schema->name);
		return;
	}
	id->batch_serial = batch->serial;
	batch->ids[batch->count] = id;
	batch->schemas[batch->count++] = type->schema;
}

static int batch_fill(struct batch *batch, struct channel *channel, uint64_t since_serial)
{
	struct lttng_ust_registration *first = registry_since(since_serial), *r;
	size_t most = 1;

	for (r = first; r; r = r->newer)
		most += r->count;
	batch->ids = reallocarray(NULL, most, sizeof(*batch->ids));
	batch->schemas = reallocarray(NULL, most, sizeof(*batch->schemas));
	batch->answers = reallocarray(NULL, most, sizeof(*batch->answers));
	if (!batch->ids || !batch->schemas || !batch->answers)
		return -ENOMEM;
	for (r = first; r; r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++) {
			struct event_type *type =
				rules_select(channel->rules, &r->events[i]->schema)
					? entry_type(r, i)
					: NULL;

			if (type)
				batch_add(batch, channel, type);
		}
	}
	return 0;
}

static int batch_send(struct batch *batch, const struct channel *channel)
{
	const struct owner *owner = channel->session->owner;
	int error = channel->refusal;

	if (channel->state == CHANNEL_REGISTERED) {
		lttng_ust_unlock();
		error = owner->ops->register_events(owner->link, channel->address, batch->schemas,
						    batch->count, batch->answers);
		lttng_ust_lock();
	}
	for (size_t i = 0; i < batch->count; i++) {
		batch->ids[i]->value = error ? error : batch->answers[i];
		batch->ids[i]->state = error ? EVENT_ID_UNANSWERED : EVENT_ID_ANSWERED;
	}
	return error;
}

static int sync_channel(struct channel *channel, uint64_t since_serial)
{
	static uint64_t last_serial;
	struct batch batch = {.serial = ++last_serial};
	int error = 0, events_error;

	if (channel->state == CHANNEL_NEW || (channel->state == CHANNEL_REFUSED && !since_serial))
		error = register_channel(channel);
	events_error = batch_fill(&batch, channel, since_serial);
	if (batch.count)
		events_error = batch_send(&batch, channel);
	free(batch.ids);
	free(batch.schemas);
	free(batch.answers);
	return error ? error : events_error;
}

static bool is_ready(const struct channel *channel)
{
	return channel->session->active && ring_writer_is_complete(channel->outlet.writer);
}

static bool has_new_channel(const struct owner *owner)
{
	for (const struct session *session = owner->sessions; session; session = session->next) {
		for (const struct channel *channel = session->channels; channel;
		     channel = channel->next) {
			if (channel->state == CHANNEL_NEW && is_ready(channel))
				return true;
		}
	}
	return false;
}

static void write_dumps(struct owner *owner)
{
	for (struct session *session = owner->sessions; session; session = session->next) {
		if (!session->dump_due || !session->active || owner->predecessor)
			continue;
		session->dump_due = false;
		thread_ensure();
		this_thread.dumping = session;
		owner->ops->dump_state();
		this_thread.dumping = NULL;
	}
}

int owner_sync(struct owner *owner)
{
	uint64_t since_serial, serial;
	int error = 0;

	lttng_ust_lock();
	since_serial = owner->changed || has_new_channel(owner) ? 0 : owner->synced_serial;
	serial = registry_serial();
	owner->changed = false;
	for (struct session *session = owner->sessions; session; session = session->next) {
		for (struct channel *channel = session->channels; channel;
		     channel = channel->next) {
			int result = is_ready(channel) && (!since_serial || since_serial < serial)
					     ? sync_channel(channel, since_serial)
					     : 0;

			error = error ? error : result;
		}
		for (struct map *map = session->maps; map && session->active; map = map->next) {
			const int result = map_sync(map, since_serial);

			error = error ?: result;
		}
	}
	routes_update(since_serial);
	/* What went unanswered is asked for again at the next call. */
	owner->synced_serial = error ? since_serial : serial;
	lttng_ust_unlock();
	lttng_ust_rcu_collect();
	write_dumps(owner);
	return error;
}
