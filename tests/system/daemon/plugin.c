/* A shared object with one event of its own. */
#include <stdlib.h>

#include <lttng/ust-event.h>

static struct lttng_ust_event *event;

void plugin_emit(void);

void plugin_emit(void)
{
	lttng_ust_event_emit(event, NULL);
}

__attribute__((constructor)) static void declare(void)
{
	const struct lttng_ust_schema_event schema = {.name = "plugin:called"};

	if (lttng_ust_event_create(&schema, &event))
		abort();
}

__attribute__((destructor)) static void withdraw(void)
{
	lttng_ust_event_destroy(event);
}
