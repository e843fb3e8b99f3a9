/* For languages that cannot use the header's inline function of this name. */
#include <lttng/ust-event.h>

LTTNG_UST_API int
exported_event_enabled(const struct lttng_ust_event *event) __asm__("lttng_ust_event_enabled");

int exported_event_enabled(const struct lttng_ust_event *event)
{
	return __atomic_load_n(&event->state, __ATOMIC_RELAXED) != 0;
}
