/*
 * Following the objects that the loader maps.
 *
 * dlopen() holds the loader's main lock while constructors run, and a constructor may be waiting
 * for the thread that runs this code. So nothing here calls dladdr(), dlsym() or dlopen().
 * dl_iterate_phdr() takes another lock, which is never held across a constructor.
 */
#include "liblttng-ust/events/statedump/libraries.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/sandbox.h"
#include "common/schema/bookkeeping.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/own/thread.h"

BUILTIN_EVENT(load, LIBRARIES_PREFIX "load", OBJECT_FIRST_FIELDS, FIELD_STRING("path"),
	      OBJECT_LAST_FIELDS);
BUILTIN_EVENT(build_id, LIBRARIES_PREFIX "build_id", OBJECT_BUILD_ID_FIELDS);
BUILTIN_EVENT(debug_link, LIBRARIES_PREFIX "debug_link", OBJECT_DEBUG_LINK_FIELDS);
BUILTIN_EVENT(unload, LIBRARIES_PREFIX "unload", FIELD_ADDRESS("baddr"));

static const struct object_events load_events = {&load, false, &build_id, &debug_link};

/* Guards `known`, and keeps fork() from copying the loader's lock while we hold it. */
static struct fork_lock lock = FORK_LOCK_INIT(50);
static struct object *known;

/* A child inherits the loader's lock as it was, perhaps held by a thread that it does not have. */
static bool is_loader_in_doubt;
static struct own_thread scout;
static sem_t scout_returned;

static void free_objects(struct object *objects)
{
	while (objects) {
		struct object *next = objects->next;

		free(objects);
		objects = next;
	}
}

static int append_object(struct dl_phdr_info *info, size_t size, void *data)
{
	struct object ***tail = data;

	(void)size;
	**tail = object_create(info);
	if (!**tail)
		return -ENOMEM;
	*tail = &(**tail)->next;
	return 0;
}

/* In the loader's order. NULL without memory. */
static struct object *list_objects_locked(void)
{
	struct object *objects = NULL, **tail = &objects;

	if (dl_iterate_phdr(append_object, &tail) == 0)
		return objects;
	free_objects(objects);
	return NULL;
}

static bool is_same(const struct object *a, const struct object *b)
{
	return a->base == b->base && a->size == b->size && strcmp(a->name, b->name) == 0 &&
	       memcmp(a->build_id, b->build_id, sizeof(a->build_id)) == 0;
}

/*
 * The loader appends new objects and keeps the others in order, so one pass finds the changes.
 * Unloads come first: a new object may have taken the address of an old one.
 */
static void update_locked(const void *caller)
{
	struct object *current = list_objects_locked();
	const struct object *fresh = current;

	if (!current)
		return;
	for (const struct object *old = known; old; old = old->next) {
		if (fresh && is_same(old, fresh))
			fresh = fresh->next;
		else
			builtin_emit(&unload, caller, &old->base, sizeof(old->base));
	}
	for (; fresh; fresh = fresh->next)
		object_announce(fresh, &load_events, NULL, 0, caller);
	free_objects(known);
	known = current;
}

void lttng_ust_dl_update(void *caller)
{
	int saved_errno = errno;

	lttng_ust_private_fork_lock_take(&lock);
	update_locked(caller);
	lttng_ust_private_fork_lock_drop(&lock);
	errno = saved_errno;
}

static struct timespec in_a_second(void)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec++;
	return deadline;
}

static int stop_at_once(struct dl_phdr_info *info, size_t size, void *data)
{
	(void)info, (void)size, (void)data;
	return 1;
}

static void try_loader(void)
{
	dl_iterate_phdr(stop_at_once, NULL);
	sem_post(&scout_returned);
}

/* That lock cannot be tried, so a thread that we can afford to lose takes it first. */
static bool loader_answers(void)
{
	const struct timespec deadline = in_a_second();

	if (!is_loader_in_doubt)
		return true;
	if (!scout.is_started) {
		sem_init(&scout_returned, 0, 0);
		if (own_thread_start(&scout, try_loader))
			return false;
	}
	while (sem_timedwait(&scout_returned, &deadline)) {
		if (errno != EINTR)
			return false;
	}
	own_thread_join(&scout);
	is_loader_in_doubt = false;
	return true;
}

static void dump_known(const struct object_events *events)
{
	lttng_ust_private_fork_lock_take(&lock);
	libraries_dump_inherited(events);
	lttng_ust_private_fork_lock_drop(&lock);
}

void libraries_dump(const struct object_events *events)
{
	bool wants_changes =
		object_events_enabled(&load_events) || lttng_ust_event_enabled(&unload);
	struct object *objects = NULL;

	if (!wants_changes && !object_events_enabled(events))
		return;
	if (!loader_answers()) {
		dump_known(events);
		return;
	}
	lttng_ust_private_fork_lock_take(&lock);
	if (wants_changes)
		update_locked(BUILTIN_CALLER);
	if (object_events_enabled(events))
		objects = list_objects_locked();
	lttng_ust_private_fork_lock_drop(&lock);
	for (const struct object *object = objects; object; object = object->next)
		object_announce(object, events, NULL, 0, BUILTIN_CALLER);
	free_objects(objects);
}

void libraries_dump_inherited(const struct object_events *events)
{
	for (struct object *object = known; object; object = object->next) {
		object->spares_file = lttng_ust_private_is_sandboxed();
		object_announce(object, events, NULL, 0, BUILTIN_CALLER);
	}
}

void libraries_after_fork_in_child(void)
{
	is_loader_in_doubt = true;
	scout = (struct own_thread){0};
	if (lock.is_torn)
		known = NULL; /* it may be half freed */
	lock.is_torn = false;
}

void libraries_init(void)
{
	lttng_ust_private_fork_lock_take(&lock);
	free_objects(known);
	known = list_objects_locked();
	lttng_ust_private_fork_lock_drop(&lock);
	BUILTIN_REGISTER(&load, &build_id, &debug_link, &unload);
}
