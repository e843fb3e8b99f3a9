/* Matches call sites with probes by name. Sites are indexed only once some probe exists. */
#include "liblttng-ust-tracepoint/sites.h"

#include <stdio.h>
#include <string.h>

#include <lttng/ust-common.h>
#include <lttng/ust-schema.h>

#include "common/base/log.h"
#include "common/base/table.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-common/rcu.h"

#define NAME_SIZE (LTTNG_UST_MAX_NAME_LENGTH + 1)

struct attachment {
	struct attachment *next;
	struct lttng_ust_tracepoint_probe probe;
	struct home home;
	char signature[];
};

/* What one site's `probes` points into. */
struct probe_list {
	struct rcu_garbage garbage;
	struct lttng_ust_tracepoint_probe probes[];
};

struct site {
	struct site *next;
	struct lttng_ust_tracepoint *state;
	const struct module *module;
	struct name *name; /* NULL if not indexed here */
	struct probe_list *list;
	bool is_misfit; /* it has probes, and fits none */
};

struct name {
	struct table_node node;
	struct site *sites;
	struct attachment *attachments;
	char text[];
};

struct module {
	struct module *next;
	struct lttng_ust_tracepoint *const *states;
	int count;
	unsigned int users;
	struct home home;
	struct site *sites; /* NULL until indexed */
};

static struct module *modules;
static struct table names;
static bool indexing;

static struct name *name_find(const char *text)
{
	uint64_t hash = table_hash_text(0, text);

	TABLE_FOR_EACH (node, &names, hash) {
		struct name *name = CONTAINER_OF(node, struct name, node);

		if (!strcmp(name->text, text))
			return name;
	}
	return NULL;
}

static struct name *name_get(const char *text)
{
	struct name *name = name_find(text);
	size_t size = strlen(text) + 1;

	if (name)
		return name;
	name = calloc(1, sizeof(*name) + size);
	if (!name || table_add(&names, &name->node, table_hash_text(0, text))) {
		free(name);
		return NULL;
	}
	memcpy(name->text, text, size);
	return name;
}

static void name_put(struct name *name)
{
	if (name->sites || name->attachments)
		return;
	table_remove(&names, &name->node);
	free(name);
}

static void probe_list_destroy(struct rcu_garbage *garbage)
{
	free(CONTAINER_OF(garbage, struct probe_list, garbage));
}

static bool same_probe(struct lttng_ust_tracepoint_probe a, struct lttng_ust_tracepoint_probe b)
{
	return a.func == b.func && a.data == b.data;
}

static void site_publish(struct site *site, struct probe_list *list, int state)
{
	rcu_note_publishing();
	__atomic_store_n(&site->state->probes, list ? list->probes : NULL, __ATOMIC_RELEASE);
	__atomic_store_n(&site->state->state, state, __ATOMIC_RELEASE);
	if (site->list)
		lttng_ust_rcu_retire(&site->list->garbage, probe_list_destroy);
	site->list = list;
}

/* A thread may be about to call `direct` at any time, so it is written only once. */
static bool site_try_direct(const struct site *site, const struct attachment *only)
{
	struct lttng_ust_direct_tracepoint *state =
		(struct lttng_ust_direct_tracepoint *)site->state;

	if (site->state->struct_size < sizeof(*state) ||
	    !home_outlives(only->home, site->module->home))
		return false;
	if (!state->direct.func)
		state->direct = only->probe;
	return same_probe(state->direct, only->probe);
}

/* A probe that expects other arguments would read garbage. */
static bool site_fits(const struct site *site, const struct attachment *attachment)
{
	if (site->state->signature && !strcmp(site->state->signature, attachment->signature))
		return true;
	lttng_ust_log_debug("a call site of %s does not pass (%s), so that probe skips it",
			    site->name->text, attachment->signature);
	return false;
}

/* The provider that fits it may still come, from another library. */
static void note_fit(struct site *site, bool fits)
{
	if (site->is_misfit != fits)
		return;
	site->is_misfit = !fits;
	lttng_ust_private_log_note(fits ? LOG_WITHDRAWN : LOG_HOLDS,
				   "a call site of %s is not recorded: it passes (%.200s), but its "
				   "provider takes other arguments; build both from one header",
				   site->name->text, site->state->signature ?: "");
}

static void site_update(struct site *site)
{
	const struct attachment *attachment, *last = NULL;
	struct probe_list *list;
	size_t count = 0;

	for (attachment = site->name->attachments; attachment; attachment = attachment->next)
		count++;
	list = count ? calloc(1, sizeof(*list) + (count + 1) * sizeof(list->probes[0])) : NULL;
	if (count && !list)
		lttng_ust_log_error("no memory to enable %s", site->name->text);
	count = 0;
	for (attachment = site->name->attachments; list && attachment;
	     attachment = attachment->next) {
		if (site_fits(site, attachment)) {
			list->probes[count++] = attachment->probe;
			last = attachment;
		}
	}
	if (list)
		note_fit(site, count);
	if (!count) {
		free(list);
		site_publish(site, NULL, LTTNG_UST_TRACEPOINT_OFF);
	} else if (count == 1 && site_try_direct(site, last)) {
		site_publish(site, list, LTTNG_UST_TRACEPOINT_DIRECT);
	} else {
		site_publish(site, list, LTTNG_UST_TRACEPOINT_DISPATCH);
	}
}

/* Symbol interposition can put one site in two modules' arrays. The first one drives it. */
static void name_update(struct name *name)
{
	for (struct site *site = name->sites; site; site = site->next) {
		const struct site *first = name->sites;

		while (first->state != site->state)
			first = first->next;
		if (first == site)
			site_update(site);
	}
}

static void join(char name[NAME_SIZE], const char *provider, const char *event)
{
	snprintf(name, NAME_SIZE, "%s:%s", provider, event);
}

static int module_index(struct module *module)
{
	if (module->sites || !module->count)
		return 0;
	module->sites = calloc((size_t)module->count, sizeof(*module->sites));
	if (!module->sites)
		return -ENOMEM;
	for (int i = 0; i < module->count; i++) {
		struct site *site = &module->sites[i], **link;
		char text[NAME_SIZE];

		site->state = module->states[i];
		site->module = module;
		/* Linkers pad sections with zeros. */
		if (!site->state || !site->state->provider_name || !site->state->event_name)
			continue;
		join(text, site->state->provider_name, site->state->event_name);
		site->name = name_get(text);
		if (!site->name)
			return -ENOMEM;
		for (link = &site->name->sites; *link; link = &(*link)->next)
			;
		*link = site;
		if (site->name->attachments)
			name_update(site->name);
	}
	return 0;
}

static void site_remove(struct site *site)
{
	struct site **link = &site->name->sites;
	bool was_on = site->list;

	while (*link != site)
		link = &(*link)->next;
	*link = site->next;
	for (struct site *twin = site->name->sites; was_on && twin; twin = twin->next) {
		if (twin->state == site->state) {
			twin->list = site->list;
			was_on = false;
		}
	}
	if (was_on)
		site_publish(site, NULL, LTTNG_UST_TRACEPOINT_OFF);
	name_put(site->name);
}

static struct module **module_find(struct lttng_ust_tracepoint *const *states)
{
	struct module **link = &modules;

	while (*link && (*link)->states != states)
		link = &(*link)->next;
	return link;
}

int lttng_ust_tracepoint_module_register(struct lttng_ust_tracepoint *const *sites, int count)
{
	int saved_errno = errno, error = -ENOMEM;
	struct home home = lttng_ust_home_of(sites);
	struct module **link;

	if (count < 0 || (count && !sites))
		return -EINVAL;
	lttng_ust_common_ctor();
	if (lttng_ust_lock_is_orphaned())
		return -EDEADLK;
	lttng_ust_lock();
	link = module_find(sites);
	if (!*link && (*link = malloc(sizeof(**link))))
		**link = (struct module){.states = sites, .count = count, .home = home};
	if (*link) {
		(*link)->users++;
		error = indexing ? module_index(*link) : 0;
	}
	lttng_ust_unlock();
	lttng_ust_private_log_flush();
	errno = saved_errno;
	return error;
}

static int module_release(struct lttng_ust_tracepoint *const *states, bool keep_permanent)
{
	struct module **link, *module;
	int saved_errno = errno, error;
	bool gone;

	if (lttng_ust_lock_is_orphaned())
		return -EDEADLK;
	lttng_ust_lock();
	link = module_find(states);
	module = *link;
	error = module ? 0 : -ENOENT;
	gone = module && !(keep_permanent && module->home.permanent) && !--module->users;
	if (gone) {
		*link = module->next;
		for (int i = 0; module->sites && i < module->count; i++) {
			if (module->sites[i].name)
				site_remove(&module->sites[i]);
		}
		free(module->sites);
		free(module);
	}
	lttng_ust_unlock();
	if (gone)
		lttng_ust_rcu_collect();
	errno = saved_errno;
	return error;
}

int lttng_ust_tracepoint_module_unregister(struct lttng_ust_tracepoint *const *sites)
{
	return module_release(sites, false);
}

void lttng_ust_tracepoint_module_unload(struct lttng_ust_tracepoint *const *sites)
{
	module_release(sites, true);
}

static struct attachment **attachment_find(struct name *name,
					   struct lttng_ust_tracepoint_probe probe)
{
	struct attachment **link = &name->attachments;

	while (*link && !same_probe((*link)->probe, probe))
		link = &(*link)->next;
	return link;
}

int lttng_ust_sites_attach(const char *text, const char *signature,
			   struct lttng_ust_tracepoint_probe probe, struct home home)
{
	size_t size = strlen(signature) + 1;
	struct attachment **link;
	struct name *name;

	for (struct module *module = indexing ? NULL : modules; module; module = module->next) {
		if (module_index(module))
			return -ENOMEM;
	}
	indexing = true;
	name = name_get(text);
	if (!name)
		return -ENOMEM;
	link = attachment_find(name, probe);
	if (*link)
		return -EEXIST;
	*link = malloc(sizeof(**link) + size);
	if (!*link) {
		name_put(name);
		return -ENOMEM;
	}
	**link = (struct attachment){.probe = probe, .home = home};
	memcpy((*link)->signature, signature, size);
	name_update(name);
	return 0;
}

int lttng_ust_sites_detach(const char *text, struct lttng_ust_tracepoint_probe probe)
{
	struct name *name = name_find(text);
	struct attachment **link = name ? attachment_find(name, probe) : NULL;
	struct attachment *attachment = link ? *link : NULL;

	if (!attachment)
		return -ENOENT;
	*link = attachment->next;
	free(attachment);
	name_update(name);
	name_put(name);
	return 0;
}

/* Programs attach functions of their own with these two, which tracepoint.h declares. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

EXPORT int lttng_ust_tracepoint_provider_register(const char *provider, const char *event,
						  void (*func)(void), void *data,
						  const char *signature)
{
	char name[NAME_SIZE];
	int error;

	if (!provider || !event || !func || !signature)
		return -EINVAL;
	join(name, provider, event);
	lttng_ust_lock();
	error = lttng_ust_sites_attach(
		name, signature, (struct lttng_ust_tracepoint_probe){func, data}, (struct home){0});
	lttng_ust_unlock();
	lttng_ust_rcu_collect();
	return error;
}

EXPORT int lttng_ust_tracepoint_provider_unregister(const char *provider, const char *event,
						    void (*func)(void), void *data)
{
	char name[NAME_SIZE];
	int error;

	if (!provider || !event)
		return -EINVAL;
	join(name, provider, event);
	lttng_ust_lock();
	error = lttng_ust_sites_detach(name, (struct lttng_ust_tracepoint_probe){func, data});
	lttng_ust_unlock();
	lttng_ust_rcu_drain(RCU_FOREVER);
	return error;
}
