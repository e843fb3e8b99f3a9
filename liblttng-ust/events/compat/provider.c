/* Registering providers that were compiled on the headers of LTTng-UST 2.13 to 2.16. */
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-libc-wrapper.h>

#include "common/base/log.h"
#include "liblttng-ust/events/compat/probe.h"
#include "liblttng-ust/events/compat/provider.h"
#include "liblttng-ust/events/compat/translate.h"

#define MAJOR_WITH_BLOBS 4 /* since LTTng-UST 2.16 */

struct lttng_ust_registered_probe {
	struct lttng_ust_provider provider;
	struct translation translation;
	struct adapted_event *adapted;
	struct lttng_ust_event **events;
};

/* What a provider gets in place of NULL, on which it would abort the program. */
static struct lttng_ust_registered_probe refused;

static void destroy(struct lttng_ust_registered_probe *probe)
{
	translation_fini(&probe->translation);
	free(probe->adapted);
	free(probe->events);
	free(probe);
}

static struct lttng_ust_registered_probe *create(size_t event_count)
{
	struct lttng_ust_registered_probe *probe = calloc(1, sizeof(*probe));

	if (!probe)
		return NULL;
	probe->adapted = calloc(event_count, sizeof(*probe->adapted));
	probe->events = calloc(event_count, sizeof(*probe->events));
	if (!probe->adapted || !probe->events) {
		destroy(probe);
		return NULL;
	}
	probe->provider.struct_size = sizeof(probe->provider);
	probe->provider.events = probe->events;
	return probe;
}

static void add_event(struct lttng_ust_registered_probe *probe, const char *provider_name,
		      const struct lttng_ust_event_desc *desc)
{
	struct adapted_event *adapted = &probe->adapted[probe->provider.event_count];
	int result =
		translate_event(&probe->translation, provider_name, desc, &adapted->event.schema);

	if (result < 0) {
		lttng_ust_log_error("cannot trace %s:%s: %s", provider_name, desc->event_name,
				    result == -ENOMEM
					    ? "out of memory"
					    : "a field has a type that traces cannot hold");
		return;
	}
	adapted->event.probe = desc->tp_class->probe_callback;
	adapted->event.signature = desc->tp_class->signature;
	adapted_event_init(adapted);
	probe->events[probe->provider.event_count++] = &adapted->event;
}

static struct lttng_ust_registered_probe *register_provider(const struct lttng_ust_probe_desc *desc)
{
	struct lttng_ust_registered_probe *probe;

	if (desc->major != LTTNG_UST_PROVIDER_MAJOR && desc->major != MAJOR_WITH_BLOBS) {
		lttng_ust_log_error(
			"cannot trace a provider of version %u: rebuild it for version %d",
			desc->major, LTTNG_UST_PROVIDER_MAJOR);
		return &refused;
	}
	if (desc->nr_events == 0)
		return &refused;
	probe = create(desc->nr_events);
	if (!probe) {
		lttng_ust_log_error("cannot trace %s: out of memory", desc->provider_name);
		return &refused;
	}
	for (unsigned int i = 0; i < desc->nr_events; i++)
		add_event(probe, desc->provider_name, desc->event_desc[i]);
	/* It reports its own failures, and the valid events work all the same. */
	registry_add(&probe->provider, &probe_adapter);
	return probe;
}

struct lttng_ust_registered_probe *compat_register(const struct lttng_ust_probe_desc *provider)
{
	int saved_errno = errno;
	struct lttng_ust_registered_probe *probe = register_provider(provider);

	lttng_ust_private_log_flush();
	errno = saved_errno;
	return probe;
}

void lttng_ust_probe_unregister(struct lttng_ust_registered_probe *registration)
{
	int saved_errno = errno;

	if (!registration || registration == &refused)
		return;
	lttng_ust_provider_unregister(&registration->provider);
	destroy(registration);
	errno = saved_errno;
}

void lttng_ust_libc_wrapper_malloc_ctor(void)
{
}
