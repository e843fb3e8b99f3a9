/* Registers a provider of "$app.demo:" contexts, and emits an event before, during and after. */
#include <string.h>

#include <lttng/tracef.h>

#include "liblttng-ust/context/app.h"

static int64_t level;

static const char *key_of(const struct lttng_ust_app_context *context)
{
	return strchr(context->name, ':') + 1;
}

static void get_value(const struct lttng_ust_app_context *context,
		      struct lttng_ust_probe_ctx *probe, struct context_value *value)
{
	(void)probe;
	if (strcmp(key_of(context), "level") == 0)
		*value = (struct context_value){DYNAMIC_S64, .s = level};
	else if (strcmp(key_of(context), "ratio") == 0)
		*value = (struct context_value){DYNAMIC_DOUBLE, .d = 0.5};
	else if (strcmp(key_of(context), "user") == 0)
		*value = (struct context_value){DYNAMIC_STRING, .string = "ada"};
	else
		value->type = DYNAMIC_NONE;
}

/* Only ever asked about the two numbers. */
static void record(const struct lttng_ust_app_context *context, struct lttng_ust_probe_ctx *probe,
		   struct lttng_ust_ring_buffer_ctx *ctx, struct lttng_ust_channel_buffer *channel)
{
	const int16_t short_level = (int16_t)level;
	const float ratio = 0.5F;
	const char tag = strcmp(key_of(context), "level") == 0 ? DYNAMIC_S16 : DYNAMIC_FLOAT;

	(void)probe;
	channel->ops->event_write(ctx, &tag, 1, 1);
	if (tag == DYNAMIC_S16)
		channel->ops->event_write(ctx, &short_level, sizeof(short_level), 1);
	else
		channel->ops->event_write(ctx, &ratio, sizeof(ratio), 1);
}

static struct lttng_ust_context_provider named(const char *name)
{
	return (struct lttng_ust_context_provider){
		.struct_size = sizeof(struct lttng_ust_context_provider),
		.name = name,
		.record = record,
		.get_value = get_value,
	};
}

int main(void)
{
	const struct lttng_ust_context_provider demo = named("$app.demo"),
						longer = named("$app.demo2");
	const struct lttng_ust_context_provider refused[] = {demo, named("demo"),
							     named("$app.a:b")};
	struct lttng_ust_registered_context_provider *entry;

	if (!lttng_ust_context_provider_register(&longer))
		return 1;
	lttng_ust_tracef("before");
	entry = lttng_ust_context_provider_register(&demo);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		if (!entry || lttng_ust_context_provider_register(&refused[i]))
			return 1;
	for (level = -1; level <= 1; level++)
		lttng_ust_tracef("during");
	lttng_ust_context_provider_unregister(entry);
	lttng_ust_tracef("after");
	return 0;
}
