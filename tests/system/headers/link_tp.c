/* The probes of link_tp.h. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "link_tp.h"
