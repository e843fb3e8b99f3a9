#include "liblttng-ust/events/marker/module.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/ust-marker-site.h>

#include "common/base/log.h"
#include "common/marker/uri.h"
#include "liblttng-ust/events/marker/plan.h"

/* A marker begins with what the first release called a site, and one runtime serves both. */
#define SAME_PLACE(in_marker, in_site) \
	_Static_assert(offsetof(struct lttng_ust__marker, in_marker) == \
			       offsetof(struct lttng_ust_marker_site, in_site), \
		       #in_marker " has moved")
SAME_PLACE(names, event.schema.name);
SAME_PLACE(enabled, event.state);
SAME_PLACE(format, format);
SAME_PLACE(plan, plan);
SAME_PLACE(next, next);

_Static_assert(sizeof(struct lttng_ust_provider) <= 3 * sizeof(void *),
	       "a module has no more room");

static struct lttng_ust_marker_site *site_of(struct lttng_ust__marker *marker)
{
	return (struct lttng_ust_marker_site *)marker;
}

static struct lttng_ust_provider *provider_of(struct lttng_ust__markers *markers)
{
	return (struct lttng_ust_provider *)markers->provider;
}

static bool prepare(struct lttng_ust_marker_site *site)
{
	struct lttng_ust_schema_event *schema = &site->event.schema;
	const char *reason;

	site->plan = marker_plan_get(site->format, &reason);
	if (!site->plan) {
		lttng_ust_log_error(
			"marker %s records nothing, for its format cannot be served: %s",
			schema->name, reason);
		return false;
	}
	schema->fields = site->plan->format.fields;
	schema->field_count = site->plan->format.field_count;
	schema->loglevel = LTTNG_UST_DEFAULT_LOGLEVEL;
	schema->model_uri = site->plan->uri;
	return true;
}

/* False without memory. */
static bool provider_init(struct lttng_ust_provider *provider, size_t room)
{
	*provider = (struct lttng_ust_provider){.struct_size = sizeof(*provider)};
	provider->events = calloc(room, sizeof(*provider->events));
	if (!provider->events)
		lttng_ust_log_error("no memory for %zu markers, which record nothing", room);
	return provider->events;
}

static void provider_add(struct lttng_ust_provider *provider, struct lttng_ust_marker_site *site)
{
	((struct lttng_ust_event **)provider->events)[provider->event_count++] = &site->event;
}

static void provider_fini(struct lttng_ust_provider *provider)
{
	if (provider->registration)
		lttng_ust_provider_unload(provider);
	if (!provider->registration) {
		free((struct lttng_ust_event **)provider->events);
		provider->events = NULL;
	}
}

/* The provider as it expands, unless that is no identifier. */
static const char *chosen_name(const char *names)
{
	const size_t length = marker_word_length(names);

	return length && names[length] == ':' ? names : names + strlen(names) + 1;
}

static void add_marker(struct lttng_ust_provider *provider, struct lttng_ust__marker *marker)
{
	struct lttng_ust_marker_site *site = site_of(marker);

	site->event.schema.name = chosen_name(site->event.schema.name);
	if (!prepare(site))
		return;
	site->event.schema.loglevel = marker->level;
	if (marker->kind == LTTNG_UST__MARKER_COUNTER)
		site->event.schema.model_uri = MARKER_COUNTER_URI;
	provider_add(provider, site);
}

/* A query becomes a twin of the most severe marker of its name, so the same rules enable it. */
static void add_query(struct lttng_ust_provider *provider, struct lttng_ust_marker_site *query)
{
	const char *name = chosen_name(query->event.schema.name);
	const struct lttng_ust_schema_event *twin = NULL;

	for (uint32_t i = 0; i < provider->event_count; i++) {
		const struct lttng_ust_schema_event *schema = &provider->events[i]->schema;

		if (!strcmp(schema->name, name) && (!twin || schema->loglevel < twin->loglevel))
			twin = schema;
	}
	if (!twin)
		return;
	query->event.schema = *twin;
	provider_add(provider, query);
}

/* Puts all of a module's markers on its list, oldest first. Returns their number. */
static size_t gather(struct lttng_ust__markers *markers)
{
	struct lttng_ust__marker *list = NULL, *marker;
	size_t count = 0;

	for (; (marker = markers->list); list = marker, count++) {
		markers->list = marker->next;
		marker->next = list;
	}
	/* Where objcopy has made an object's symbols local, two modules share one section. */
	for (marker = markers->end; marker != markers->first && !markers->first->plan; count++) {
		(--marker)->next = list;
		list = marker;
	}
	markers->list = list;
	return count;
}

static void unload(struct lttng_ust__markers *markers)
{
	provider_fini(provider_of(markers));
}

static void set_functions(struct lttng_ust__markers *markers)
{
	markers->record = (__typeof__(markers->record))lttng_ust_marker_emit;
	markers->record_texts = marker_emit_texts;
	markers->load = lttng_ust_markers_load;
	markers->unload = unload;
}

bool markers_offer(struct lttng_ust__markers *markers)
{
	set_functions(markers);
	return __atomic_fetch_or(&markers->state, LTTNG_UST__MARKERS_FOUND, __ATOMIC_ACQ_REL) ==
	       LTTNG_UST__MARKERS_STARTED;
}

void lttng_ust_markers_load(struct lttng_ust__markers *markers)
{
	struct lttng_ust_provider *provider = provider_of(markers);
	int saved_errno = errno;
	size_t count;

	set_functions(markers);
	if (__atomic_fetch_or(&markers->state, LTTNG_UST__MARKERS_FOUND | LTTNG_UST__MARKERS_LOADED,
			      __ATOMIC_ACQ_REL) &
	    (LTTNG_UST__MARKERS_LOADED | LTTNG_UST__MARKERS_STOPPED))
		return;
	count = gather(markers);
	if (count && provider_init(provider, count)) {
		for (struct lttng_ust__marker *at = markers->list; at; at = at->next) {
			if (at->kind != LTTNG_UST__MARKER_QUERY)
				add_marker(provider, at);
		}
		for (struct lttng_ust__marker *at = markers->list; at; at = at->next) {
			if (at->kind == LTTNG_UST__MARKER_QUERY)
				add_query(provider, site_of(at));
		}
		/* The registry reports each event that it refuses. */
		lttng_ust_provider_register(provider);
	}
	errno = saved_errno;
}

/* The last two functions serve programs that were built on release 0.1.0. */

void lttng_ust_marker_module_load(struct lttng_ust_marker_module *owner,
				  struct lttng_ust_marker_site *first,
				  struct lttng_ust_marker_site *end)
{
	struct lttng_ust_marker_site *list = NULL;
	int saved_errno = errno;
	size_t count = 0;

	/* Each source file that includes the header makes this call. */
	if (owner->loaded)
		return;
	owner->loaded = 1;
	for (struct lttng_ust_marker_site *site; (site = owner->list); list = site, count++) {
		owner->list = site->next;
		site->next = list;
	}
	for (; end != first; list = end, count++)
		(--end)->next = list;
	if (count && provider_init(&owner->provider, count)) {
		for (; list; list = list->next) {
			if (prepare(list))
				provider_add(&owner->provider, list);
		}
		lttng_ust_provider_register(&owner->provider);
	}
	errno = saved_errno;
}

void lttng_ust_marker_module_unload(struct lttng_ust_marker_module *owner)
{
	if (!owner->loaded || !owner->provider.events)
		return;
	owner->loaded = 0;
	provider_fini(&owner->provider);
}
