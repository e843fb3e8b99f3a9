/* One tracepoint and one marker, as a library or, with -DPROGRAM, as a program. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include <lttng/marker.h>

#include "guest-tp.h"

void visit(void);

void visit(void)
{
	lttng_ust_tracepoint(guest, step, "tracepoint");
	lttng_ust_marker(guest, mark, "text=%s", "marker");
}

#ifdef PROGRAM
int main(void)
{
	visit();
	return 0;
}
#endif
