/* Records BLOBs, and texts that are hard on metadata. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "blobs-tp.h"

int main(void)
{
	lttng_ust_tracepoint(app, blobs, "abc", 3);
	lttng_ust_tracepoint(app, blobs, "\377\0z", 0);
	lttng_ust_tracepoint(app, odd, "a");
	return 0;
}
