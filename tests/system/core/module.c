/* A provider to load and unload. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "core-tp.h"

void module_emit(int round);

void module_emit(int round)
{
	lttng_ust_tracepoint(core, text, "module", round);
}
