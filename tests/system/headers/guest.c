/* Creates the provider `guest`, and also `geo` unless GEO_IS_ELSEWHERE. */
#define TRACEPOINT_DEFINE
#ifndef GEO_IS_ELSEWHERE
#define TRACEPOINT_CREATE_PROBES
#endif
#include "geo_tp.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "guest_tp.h"

int main(void)
{
	const struct shape shape = {1, {5, 6, "o"}, {{1, 2, "a"}, {3, 4, "b"}}, NULL, 0};

	lttng_ust_tracepoint(guest, visit, &shape);
	lttng_ust_tracepoint(guest, hop, &shape.corners[0]);
	lttng_ust_tracepoint(geo, jump, &shape.corners[1]);
	return 0;
}
