/* Contexts whose values come from the application. Providers and contexts come in any order. */
#include "liblttng-ust/context/app.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "liblttng-ust-common/rcu.h"

#define APP_PREFIX "$app."

/* Entries are reused and never unlinked, so the list needs no lock, even across fork(). */
struct lttng_ust_registered_context_provider {
	struct lttng_ust_registered_context_provider *next;
	const struct lttng_ust_context_provider *provider; /* under RCU; NULL when vacant */
};

struct app_context {
	struct context context;
	struct lttng_ust_app_context request;
	struct lttng_ust_event_field field;
	size_t provider_length;
	char name[];
};

static struct lttng_ust_registered_context_provider *entries;

/* The caller holds the RCU read lock. */
static const struct lttng_ust_context_provider *find_provider(const char *name, size_t length)
{
	const struct lttng_ust_registered_context_provider *entry;

	for (entry = __atomic_load_n(&entries, __ATOMIC_ACQUIRE); entry; entry = entry->next) {
		const struct lttng_ust_context_provider *provider =
			__atomic_load_n(&entry->provider, __ATOMIC_ACQUIRE);

		if (provider && strncmp(provider->name, name, length) == 0 &&
		    !provider->name[length])
			return provider;
	}
	return NULL;
}

static bool has_prefix(const char *name)
{
	return strncmp(name, APP_PREFIX, strlen(APP_PREFIX)) == 0;
}

static bool is_acceptable(const struct lttng_ust_context_provider *provider)
{
	bool taken;

	if (!provider || !provider->name || !provider->get_value || !has_prefix(provider->name) ||
	    strchr(provider->name, ':'))
		return false;
	lttng_ust_urcu_read_lock();
	taken = find_provider(provider->name, strlen(provider->name));
	lttng_ust_urcu_read_unlock();
	return !taken;
}

struct lttng_ust_registered_context_provider *
lttng_ust_context_provider_register(const struct lttng_ust_context_provider *provider)
{
	struct lttng_ust_registered_context_provider *entry;

	if (!is_acceptable(provider))
		return NULL;
	for (entry = __atomic_load_n(&entries, __ATOMIC_ACQUIRE); entry; entry = entry->next) {
		const struct lttng_ust_context_provider *vacant = NULL;

		if (__atomic_compare_exchange_n(&entry->provider, &vacant, provider, false,
						__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return entry;
	}
	entry = calloc(1, sizeof(*entry));
	if (!entry)
		return NULL;
	entry->provider = provider;
	while (!__atomic_compare_exchange_n(&entries, &entry->next, entry, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		;
	return entry;
}

void lttng_ust_context_provider_unregister(struct lttng_ust_registered_context_provider *entry)
{
	if (!entry)
		return;
	__atomic_store_n(&entry->provider, NULL, __ATOMIC_RELAXED);
	lttng_ust_urcu_synchronize_rcu();
}

/* Stands in for a ring, to learn the first byte that a provider would write. */
struct tag_catcher {
	struct lttng_ust_ring_buffer_ctx ctx;
	int tag; /* -1 until then */
};

static void catch_tag(struct lttng_ust_ring_buffer_ctx *ctx, const void *bytes, size_t size,
		      size_t alignment)
{
	struct tag_catcher *catcher = (struct tag_catcher *)ctx;

	(void)alignment;
	if (catcher->tag < 0 && size)
		catcher->tag = *(const unsigned char *)bytes;
}

static void ignore_text(struct lttng_ust_ring_buffer_ctx *ctx, const char *text, size_t size)
{
	(void)ctx;
	(void)text;
	(void)size;
}

static bool is_integer(int type)
{
	return type >= DYNAMIC_S8 && type <= DYNAMIC_U64;
}

/* Gives a number the width that the provider records it with. */
static void narrow(const struct lttng_ust_context_provider *provider, const struct app_context *app,
		   struct lttng_ust_probe_ctx *probe, struct context_value *value)
{
	static struct lttng_ust_channel_buffer_ops ops = {
		.struct_size = sizeof(ops),
		.event_write = catch_tag,
		.event_strcpy = ignore_text,
		.event_pstrcpy_pad = ignore_text,
	};
	static struct lttng_ust_channel_buffer channel = {.struct_size = sizeof(channel),
							  .ops = &ops};
	struct tag_catcher catcher = {.tag = -1};

	lttng_ust_ring_buffer_ctx_init(&catcher.ctx, NULL, 0, 1, probe);
	provider->record(&app->request, probe, &catcher.ctx, &channel);
	if (is_integer(value->type) ? is_integer(catcher.tag) : catcher.tag == DYNAMIC_FLOAT)
		value->type = (enum dynamic_tag)catcher.tag;
}

static void read_app(const struct context *context, const void *caller, struct context_value *value)
{
	const struct app_context *app = (const struct app_context *)context;
	const struct lttng_ust_context_provider *provider =
		find_provider(app->name, app->provider_length);
	struct lttng_ust_probe_ctx probe = {sizeof(probe), (void *)caller};
	int saved_errno = errno;

	value->type = DYNAMIC_NONE;
	if (!provider)
		return;
	provider->get_value(&app->request, &probe, value);
	if (value->type > DYNAMIC_STRING || (value->type == DYNAMIC_STRING && !value->string))
		value->type = DYNAMIC_NONE;
	if (value->type != DYNAMIC_NONE && value->type != DYNAMIC_STRING && provider->record)
		narrow(provider, app, &probe, value);
	errno = saved_errno;
}

static void destroy_app(struct context *context)
{
	free(context);
}

int context_create_app(const char *name, struct context **context)
{
	static const struct lttng_ust_type_common dynamic_type = {lttng_ust_type_dynamic};
	size_t length = strlen(name);
	struct app_context *app;

	if (!has_prefix(name) || length > LTTNG_UST_MAX_NAME_LENGTH)
		return -EINVAL;
	app = calloc(1, sizeof(*app) + length + 1);
	if (!app)
		return -ENOMEM;
	memcpy(app->name, name, length + 1);
	app->provider_length = strcspn(name, ":");
	app->field = (struct lttng_ust_event_field){
		.struct_size = sizeof(app->field), .name = app->name, .type = &dynamic_type};
	app->request = (struct lttng_ust_app_context){sizeof(app->request), &app->field, app->name};
	app->context = (struct context){
		.field = {.name = app->name, .kind = LTTNG_UST_KIND_DYNAMIC},
		.read = read_app,
		.destroy = destroy_app,
	};
	*context = &app->context;
	return 0;
}
