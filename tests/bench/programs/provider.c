/* In a file of its own, as in real programs, so that no probe is inlined into a timed loop. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "bench-tp.h"
