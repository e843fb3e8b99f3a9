/* What a call site runs around its probes. */
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust-tracepoint/sites.h"

const struct lttng_ust_tracepoint_probe *
lttng_ust_tracepoint_enter(const struct lttng_ust_tracepoint *site, const void **caller)
{
	static const struct lttng_ust_tracepoint_probe none;
	const struct lttng_ust_tracepoint_probe *probes;
	const void *outer;

	rcu_lock();
	outer = lttng_ust_urcu_reader->caller;
	lttng_ust_urcu_reader->caller = *caller;
	*caller = outer;
	probes = __atomic_load_n(&site->probes, __ATOMIC_ACQUIRE);
	rcu_note_loaded();
	return probes ? probes : &none;
}

void lttng_ust_tracepoint_leave(const void *caller)
{
	lttng_ust_urcu_reader->caller = caller;
	rcu_unlock();
}

/* Call sites compiled on LTTng-UST's headers find the rest with dlsym(). */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static int destructors_enabled = 1;

EXPORT void lttng_ust_tp_rcu_read_lock(void)
{
	rcu_lock();
}

EXPORT void lttng_ust_tp_rcu_read_unlock(void)
{
	rcu_unlock();
}

EXPORT void *lttng_ust_tp_rcu_dereference_sym(void *pointer)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	rcu_note_loaded();
	return pointer;
}

EXPORT void lttng_ust_tp_disable_destructors(void)
{
	__atomic_store_n(&destructors_enabled, 0, __ATOMIC_RELAXED);
}

EXPORT int lttng_ust_tp_get_destructors_state(void)
{
	return __atomic_load_n(&destructors_enabled, __ATOMIC_RELAXED);
}
