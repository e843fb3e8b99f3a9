/* A provider written out by hand, as a language binding would, with parts that must be refused. */
#include <lttng/tracepoint-rcu.h>
#include <lttng/tracepoint-types.h>
#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>

static void probe(struct lttng_ust_event_common *event, int value)
{
	struct lttng_ust_event_recorder *recorder = event->child;
	struct lttng_ust_probe_ctx caller = {sizeof(caller), NULL};
	struct lttng_ust_ring_buffer_ctx ctx;

	lttng_ust_ring_buffer_ctx_init(&ctx, recorder, sizeof(value), 1, &caller);
	if (!event->enabled || recorder->chan->ops->event_reserve(&ctx) < 0)
		return;
	recorder->chan->ops->event_write(&ctx, &value, sizeof(value), 1);
	recorder->chan->ops->event_commit(&ctx);
}

#define EVENT(name, type) \
	static const struct lttng_ust_event_field name##_field = {sizeof(name##_field), "value", \
								  type, 0, 0}; \
	static const struct lttng_ust_event_field *const name##_fields[] = {&name##_field}; \
	static const struct lttng_ust_tracepoint_class name##_class = {sizeof(name##_class), \
								       name##_fields, \
								       1, \
								       (void (*)(void))probe, \
								       "int, value", \
								       NULL}; \
	static const struct lttng_ust_event_desc name##_desc = {sizeof(name##_desc), #name, NULL, \
								&name##_class,       NULL,  NULL}

EVENT(wide, lttng_ust_type_float_define(long double));
EVENT(fine, lttng_ust_type_integer_define(int, LTTNG_UST_BYTE_ORDER, 10));

static struct lttng_ust_tracepoint site = {
	.struct_size = sizeof(site),
	.provider_name = "handmade",
	.event_name = "fine",
	.signature = "int, value",
};

static void emit(int value)
{
	const struct lttng_ust_tracepoint_probe *probes;

	lttng_ust_tp_rcu_read_lock();
	for (probes = lttng_ust_tp_rcu_dereference(site.probes); probes && probes->func; probes++)
		((void (*)(void *, int))probes->func)(probes->data, value);
	lttng_ust_tp_rcu_read_unlock();
}

int main(void)
{
	static const struct lttng_ust_event_desc *const events[] = {&wide_desc, &fine_desc};
	static const struct lttng_ust_probe_desc current = {
		sizeof(current), "handmade", events, 2, LTTNG_UST_PROVIDER_MAJOR, 0};
	static const struct lttng_ust_probe_desc future = {
		sizeof(future), "handmade", events, 2, LTTNG_UST_PROVIDER_MAJOR + 2, 0};
	static struct lttng_ust_tracepoint *const sites[] = {&site};
	struct lttng_ust_registered_probe *accepted = lttng_ust_probe_register(&current);
	struct lttng_ust_registered_probe *refused = lttng_ust_probe_register(&future);

	if (!accepted || !refused || lttng_ust_tracepoint_module_register(sites, 1) != 0)
		return 1;
	emit(-7);
	lttng_ust_probe_unregister(refused);
	lttng_ust_probe_unregister(accepted);
	emit(8);
	return 0;
}
