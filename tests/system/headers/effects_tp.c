/* The probes of effects_tp.h. */
#include <stdio.h>

#define SECRET 9

static const char *in_static_buffer(int n)
{
	static char buffer[16];

	snprintf(buffer, sizeof(buffer), "%d", n);
	return buffer;
}

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "effects_tp.h"
