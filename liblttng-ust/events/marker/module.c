/* Registering the markers of an executable or a shared object. */
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-marker-site.h>

#include "common/base/log.h"
#include "liblttng-ust/events/marker/plan.h"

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

static void register_sites(struct lttng_ust_provider *provider, struct lttng_ust_marker_site *list,
			   size_t count)
{
	struct lttng_ust_event **events = calloc(count, sizeof(*events));

	if (!events) {
		lttng_ust_log_error("no memory for %zu markers, which record nothing", count);
		return;
	}
	provider->struct_size = sizeof(*provider);
	provider->events = events;
	for (struct lttng_ust_marker_site *site = list; site; site = site->next) {
		if (prepare(site))
			events[provider->event_count++] = &site->event;
	}
	/* The registry reports each event that it refuses. */
	lttng_ust_provider_register(provider);
}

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
	if (count)
		register_sites(&owner->provider, list, count);
	errno = saved_errno;
}

void lttng_ust_marker_module_unload(struct lttng_ust_marker_module *owner)
{
	if (!owner->loaded || !owner->provider.events)
		return;
	owner->loaded = 0;
	if (owner->provider.registration)
		lttng_ust_provider_unload(&owner->provider);
	if (!owner->provider.registration) {
		free((struct lttng_ust_event **)owner->provider.events);
		owner->provider.events = NULL;
	}
}
