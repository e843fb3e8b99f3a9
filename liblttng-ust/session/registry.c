/* Providers coming and going. */
#include <stdlib.h>

#include "common/base/log.h"
#include "common/schema/schema.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-tracepoint/sites.h"
#include "liblttng-ust/session/entries.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/session/route.h"

static struct lttng_ust_registration *newest;
static uint64_t last_serial;
static bool is_exiting;
static void (*on_addition)(void);

void registry_watch(void (*added)(void))
{
	__atomic_store_n(&on_addition, added, __ATOMIC_RELEASE);
}

uint64_t registry_serial(void)
{
	return last_serial;
}

struct lttng_ust_registration *registry_since(uint64_t serial)
{
	struct lttng_ust_registration *oldest = NULL;

	for (struct lttng_ust_registration *r = newest; r && r->serial > serial; r = r->older)
		oldest = r;
	return oldest;
}

struct event_type *entry_type(struct lttng_ust_registration *registration, uint32_t idx)
{
	const struct lttng_ust_schema_event *schema = &registration->events[idx]->schema;
	struct entry *entry = &registration->entries[idx];

	if (!entry->type && !entry->is_invalid)
		entry->type = type_get(schema);
	if (!entry->type && !entry->is_reported) {
		lttng_ust_log_error("cannot record %.300s: %s", schema->name,
				    entry->is_invalid ? schema_check(schema) : "out of memory");
		entry->is_reported = true;
	}
	return entry->type;
}

static int check_events(struct lttng_ust_registration *registration)
{
	int error = 0;

	for (uint32_t i = 0; i < registration->count; i++) {
		const struct lttng_ust_schema_event *schema = &registration->events[i]->schema;
		const char *reason = schema_check(schema);

		if (!reason)
			continue;
		lttng_ust_log_debug("event %.300s is invalid: %s", schema->name ? schema->name : "",
				    reason);
		registration->entries[i].is_invalid = true;
		error = -EINVAL;
	}
	return error;
}

static void note_exit(void)
{
	__atomic_store_n(&is_exiting, true, __ATOMIC_RELAXED);
}

/* Only a handler that is registered once main() has begun runs before objects' destructors. */
static void watch_for_exit(void)
{
	static bool watching;

	if (!__atomic_exchange_n(&watching, true, __ATOMIC_RELAXED))
		atexit(note_exit);
}

static int add(struct lttng_ust_provider *provider, const struct registry_adapter *adapter)
{
	struct lttng_ust_registration *registration;
	void (*added)(void);
	int error;

	if (!provider || provider->struct_size < sizeof(*provider) ||
	    (provider->event_count && !provider->events))
		return -EINVAL;
	if (provider->registration)
		return -EEXIST;
	if (lttng_ust_lock_is_orphaned()) {
		lttng_ust_log_error("cannot add events: this process was forked in the middle of "
				    "another thread's change to the tracer");
		return -EDEADLK;
	}
	registration =
		calloc(1, sizeof(*registration) + provider->event_count * sizeof(struct entry));
	if (!registration)
		return -ENOMEM;
	registration->events = provider->events;
	registration->count = provider->event_count;
	registration->adapter = adapter;
	registration->home = lttng_ust_home_of(provider);
	error = check_events(registration);

	if (registration->home.object && !registration->home.permanent)
		watch_for_exit();

	lttng_ust_lock();
	registration->serial = ++last_serial;
	registration->older = newest;
	if (newest)
		newest->newer = registration;
	newest = registration;
	provider->registration = registration;
	lttng_ust_unlock();
	added = __atomic_load_n(&on_addition, __ATOMIC_ACQUIRE);
	if (added && !lttng_ust_sites_defer(added))
		added();
	return error;
}

int registry_add(struct lttng_ust_provider *provider, const struct registry_adapter *adapter)
{
	OWN_WORK;
	int saved_errno = errno;
	int error = add(provider, adapter);

	errno = saved_errno;
	return error;
}

static void withdraw(struct lttng_ust_provider *provider, int patience_ms)
{
	OWN_WORK;
	struct lttng_ust_registration *registration = provider ? provider->registration : NULL;
	int saved_errno = errno;
	bool was_used = false;

	if (!registration)
		return;
	lttng_ust_lock();
	*(registration->newer ? &registration->newer->older : &newest) = registration->older;
	if (registration->older)
		registration->older->newer = registration->newer;
	for (uint32_t i = 0; i < registration->count; i++) {
		was_used |= registration->entries[i].type != NULL;
		route_remove(registration, i);
		type_put(registration->entries[i].type);
	}
	provider->registration = NULL;
	lttng_ust_unlock();
	free(registration);
	if (was_used)
		lttng_ust_rcu_drain(patience_ms);
	errno = saved_errno;
}

void lttng_ust_provider_unregister(struct lttng_ust_provider *provider)
{
	withdraw(provider, RCU_FOREVER);
}

void lttng_ust_provider_unload(struct lttng_ust_provider *provider)
{
	if (!provider || !provider->registration || provider->registration->home.permanent ||
	    lttng_ust_lock_is_orphaned())
		return;
	/* exit() unmaps nothing. The wait that remains is for a dlclose() by one of its handlers.
	 */
	withdraw(provider,
		 __atomic_load_n(&is_exiting, __ATOMIC_RELAXED) ? RCU_PATIENCE_MS : RCU_FOREVER);
}

static int copy_schemas(struct lttng_ust_schema_event **schemas, size_t *count)
{
	for (const struct lttng_ust_registration *r = registry_since(0); r; r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++) {
			if (r->entries[i].is_invalid)
				continue;
			schemas[*count] = schema_copy(&r->events[i]->schema);
			if (!schemas[*count])
				return -ENOMEM;
			++*count;
		}
	}
	return 0;
}

int lttng_ust_event_list(struct lttng_ust_schema_event ***result, size_t *count)
{
	struct lttng_ust_schema_event **schemas;
	size_t total = 1;
	int error;

	*count = 0;
	lttng_ust_lock();
	for (const struct lttng_ust_registration *r = newest; r; r = r->older)
		total += r->count;
	schemas = calloc(total, sizeof(*schemas));
	error = schemas ? copy_schemas(schemas, count) : -ENOMEM;
	lttng_ust_unlock();
	if (error) {
		while (*count)
			free(schemas[--*count]);
		free(schemas);
		return error;
	}
	*result = schemas;
	return 0;
}
