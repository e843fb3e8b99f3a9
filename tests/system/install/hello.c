/* Built outside the project, against an installation. */
#include <lttng/marker.h>
#include <lttng/tracef.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "hello-tp.h"

int main(void)
{
	lttng_ust_tracepoint(hello, point, 1);
	lttng_ust_marker(hello, marker, "n %d", 2);
	lttng_ust_tracef("n %d", 3);
	return 0;
}
