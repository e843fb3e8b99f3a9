/* A library that has copied the header. */
#include "lttng-marker.h"

void run(int step);

void run(int step)
{
	lttng_ust_marker(guest, step, "n=%d", step);
}
