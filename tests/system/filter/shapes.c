/* Emits shapes:draw and the marker shapes:note, with n from 0 to 9. */
#include <stdio.h>

#include <lttng/marker.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "shapes-tp.h"

int main(void)
{
	int numbers[20];

	for (int i = 0; i < 20; i++)
		numbers[i] = i;
	for (int n = 0; n < 10; n++) {
		char name[16];

		snprintf(name, sizeof(name), "%s-%d", n < 5 ? "low" : "high", n);
		lttng_ust_tracepoint(shapes, draw, n, name, numbers + n);
		lttng_ust_marker(shapes, note, "n %d name %s", n, name);
	}
	return 0;
}
