/* Another name for the header that ends a provider's header. */
#include <lttng/tracepoint-event.h>
